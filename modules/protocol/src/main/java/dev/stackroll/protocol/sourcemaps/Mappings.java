package dev.stackroll.protocol.sourcemaps;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.OptionalInt;

/** The {@code mappings} of a source map, as rows of numbers in the order of the built file. */
final class Mappings {
  /**
   * A row of {@link #numbers}: a line and column of the built file, then these. A source of -1 is
   * none.
   */
  static final int SOURCE = 2;

  static final int LINE = 3;
  static final int COLUMN = 4;
  static final int NAME = 5;
  private static final int WIDTH = 6;
  private static final String DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int DIGIT_BITS = 5;
  private static final int MORE = 1 << DIGIT_BITS;

  /** 48 MB of numbers, and more than a real map of the largest size has. */
  private static final int MAX_SEGMENTS = 2_000_000;

  private final String text;
  private final int[] numbers;
  private int position;
  private int rows;

  /** Throws {@link IllegalArgumentException} with the fault. */
  Mappings(String text, int sources, int names) {
    this.text = text;
    int segments = CharMatcher.anyOf(",;").countIn(text) + 1;
    checkArgument(segments <= MAX_SEGMENTS, "it has over %s segments", MAX_SEGMENTS);
    numbers = new int[segments * WIDTH];
    int[] state = new int[WIDTH];
    while (position < text.length()) {
      if (!atSeparator()) {
        readSegment(state, sources, names);
      } else if (text.charAt(position++) == ';') {
        state[0]++;
        state[1] = 0;
      }
    }
  }

  private void readSegment(int[] state, int sources, int names) {
    int end = 1;
    while (!atSeparator()) {
      checkArgument(end < WIDTH, "a segment is too long");
      state[end] += readNumber();
      checkArgument(state[end++] >= 0, "a position is negative");
    }
    checkArgument(
        end == SOURCE
            || (end > COLUMN && state[SOURCE] < sources && (end == NAME || state[NAME] < names)),
        "a segment is incomplete, or points past a list");
    int row = rows++ * WIDTH;
    System.arraycopy(state, 0, numbers, row, WIDTH);
    Arrays.fill(numbers, row + end, row + WIDTH, -1);
  }

  private boolean atSeparator() {
    return position == text.length()
        || text.charAt(position) == ','
        || text.charAt(position) == ';';
  }

  /** Base 64, five bits to a digit, the lowest first. The lowest bit of all is the sign. */
  private int readNumber() {
    long bits = 0;
    for (int shift = 0, digit = MORE; digit >= MORE; shift += DIGIT_BITS) {
      digit = position < text.length() ? DIGITS.indexOf(text.charAt(position++)) : -1;
      checkArgument(digit >= 0 && shift < Integer.SIZE, "its mappings are not base 64 VLQ");
      bits |= (long) (digit % MORE) << shift;
    }
    return (int) ((bits & 1) == 0 ? bits >> 1 : -(bits >> 1));
  }

  /**
   * The last row on the line that starts at the column or before it, if that has a source. Both
   * count from 0.
   */
  OptionalInt rowAt(int line, int column) {
    int low = 0;
    for (int high = rows; low < high; ) {
      int middle = (low + high) >>> 1;
      if (get(middle, 0) < line || (get(middle, 0) == line && get(middle, 1) <= column)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low > 0 && get(low - 1, 0) == line && get(low - 1, SOURCE) >= 0
        ? OptionalInt.of(low - 1)
        : OptionalInt.empty();
  }

  int get(int row, int field) {
    return numbers[row * WIDTH + field];
  }

  int bytes() {
    return numbers.length * Integer.BYTES;
  }
}
