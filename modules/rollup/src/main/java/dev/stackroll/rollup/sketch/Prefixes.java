package dev.stackroll.rollup.sketch;

import java.util.Arrays;

/** Sorts and joins the lists of hash prefixes that small sketches consist of. */
final class Prefixes {
  /** From this length on, a radix sort of random numbers beats the library's several times over. */
  private static final int RADIX_SORT_FROM = 96;

  private Prefixes() {}

  static int[] union(int[] left, int[] right) {
    if (left.length == 0 || right.length == 0) {
      return left.length == 0 ? right : left;
    }
    if (right.length == 1) {
      return with(left, right[0]);
    }
    int[] both = new int[left.length + right.length];
    int size = 0;
    for (int l = 0, r = 0; l < left.length || r < right.length; ) {
      int next =
          r == right.length || (l < left.length && left[l] <= right[r]) ? left[l++] : right[r++];
      if (size == 0 || both[size - 1] != next) {
        both[size++] = next;
      }
    }
    return Arrays.copyOf(both, size);
  }

  /** Sorts in place, because a stream would box each value to drop the duplicates. */
  static int[] sortedDistinct(int[] values) {
    sort(values);
    int size = 0;
    for (int value : values) {
      if (size == 0 || values[size - 1] != value) {
        values[size++] = value;
      }
    }
    return size == values.length ? values : Arrays.copyOf(values, size);
  }

  private static int[] with(int[] sorted, int prefix) {
    int place = -Arrays.binarySearch(sorted, prefix) - 1;
    if (place < 0) {
      return sorted;
    }
    int[] longer = Arrays.copyOf(sorted, sorted.length + 1);
    System.arraycopy(sorted, place, longer, place + 1, sorted.length - place);
    longer[place] = prefix;
    return longer;
  }

  private static void sort(int[] values) {
    if (values.length < RADIX_SORT_FROM) {
      Arrays.sort(values);
      return;
    }
    int[] spare = new int[values.length];
    for (int shift = 0; shift < Integer.SIZE; shift += 2 * Byte.SIZE) {
      sortByByte(values, spare, shift);
      sortByByte(spare, values, shift + Byte.SIZE);
    }
  }

  private static void sortByByte(int[] from, int[] into, int shift) {
    int[] starts = new int[(1 << Byte.SIZE) + 1];
    for (int value : from) {
      starts[byteOf(value, shift) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    for (int value : from) {
      into[starts[byteOf(value, shift)]++] = value;
    }
  }

  /** With its sign bit flipped, a negative number sorts first. */
  private static int byteOf(int value, int shift) {
    return ((value ^ Integer.MIN_VALUE) >>> shift) & 0xff;
  }
}
