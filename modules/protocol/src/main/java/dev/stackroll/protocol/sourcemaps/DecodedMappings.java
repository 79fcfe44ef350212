package dev.stackroll.protocol.sourcemaps;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.OptionalInt;

/** The {@code mappings} of a source map, as rows of numbers in the order of the built file. */
final class DecodedMappings {
  // These are the fields of a row. A segment that lacks its source or its name has -1 there.
  private static final int BUILT_LINE = 0;
  private static final int BUILT_COLUMN = 1;
  static final int SOURCE = 2;
  static final int LINE = 3;
  static final int COLUMN = 4;
  static final int NAME = 5;
  private static final int ROW_WIDTH = 6;
  private static final String BASE64_DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int DIGIT_BITS = 5;
  private static final int CONTINUATION_BIT = 1 << DIGIT_BITS;

  /** This takes 48 MB, and is more than a real map of the largest size has. */
  private static final int MAX_SEGMENTS = 2_000_000;

  private final String text;
  private final int[] numbers;
  private int position;
  private int rows;

  /** Throws an {@link IllegalArgumentException} whose message says what is wrong with the text. */
  DecodedMappings(String text, int sources, int names) {
    this.text = text;
    int segments = CharMatcher.anyOf(",;").countIn(text) + 1;
    checkArgument(segments <= MAX_SEGMENTS, "it has over %s segments", MAX_SEGMENTS);
    numbers = new int[segments * ROW_WIDTH];
    int[] state = new int[ROW_WIDTH];
    while (position < text.length()) {
      if (!atSeparator()) {
        readSegment(state, sources, names);
      } else if (text.charAt(position++) == ';') {
        state[BUILT_LINE]++;
        state[BUILT_COLUMN] = 0;
      }
    }
  }

  private void readSegment(int[] state, int sources, int names) {
    int end = BUILT_COLUMN;
    while (!atSeparator()) {
      checkArgument(end < ROW_WIDTH, "a segment is too long");
      state[end] += readVlq();
      checkArgument(state[end++] >= 0, "a position is negative");
    }
    checkArgument(
        end == SOURCE
            || (end > COLUMN && state[SOURCE] < sources && (end == NAME || state[NAME] < names)),
        "a segment is incomplete, or points past a list");
    int row = rows++ * ROW_WIDTH;
    System.arraycopy(state, 0, numbers, row, ROW_WIDTH);
    Arrays.fill(numbers, row + end, row + ROW_WIDTH, -1);
  }

  private boolean atSeparator() {
    return position == text.length()
        || text.charAt(position) == ','
        || text.charAt(position) == ';';
  }

  /** Each digit holds five bits, the lowest first. The lowest bit of all is the sign. */
  private int readVlq() {
    long bits = 0;
    for (int shift = 0, digit = CONTINUATION_BIT; digit >= CONTINUATION_BIT; shift += DIGIT_BITS) {
      digit = position < text.length() ? BASE64_DIGITS.indexOf(text.charAt(position++)) : -1;
      checkArgument(digit >= 0 && shift < Integer.SIZE, "its mappings are not base 64 VLQ");
      bits |= (long) (digit % CONTINUATION_BIT) << shift;
    }
    return (int) ((bits & 1) == 0 ? bits >> 1 : -(bits >> 1));
  }

  /**
   * Finds the last row of the line that starts at or before the column, provided that it has a
   * source. Lines and columns count from 0.
   */
  OptionalInt rowAt(int line, int column) {
    int low = 0;
    for (int high = rows; low < high; ) {
      int middle = (low + high) >>> 1;
      if (get(middle, BUILT_LINE) < line
          || (get(middle, BUILT_LINE) == line && get(middle, BUILT_COLUMN) <= column)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low > 0 && get(low - 1, BUILT_LINE) == line && get(low - 1, SOURCE) >= 0
        ? OptionalInt.of(low - 1)
        : OptionalInt.empty();
  }

  int get(int row, int field) {
    return numbers[row * ROW_WIDTH + field];
  }

  int bytes() {
    return numbers.length * Integer.BYTES;
  }
}
