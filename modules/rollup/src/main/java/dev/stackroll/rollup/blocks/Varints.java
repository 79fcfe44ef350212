package dev.stackroll.rollup.blocks;

import java.nio.ByteBuffer;

/** Writes numbers in groups of seven bits, the lowest first, so that small ones take one byte. */
final class Varints {
  static final int MAX_BYTES = 10;

  private Varints() {}

  static void put(ByteBuffer out, long value) {
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  /** The sign goes in the lowest bit, which keeps small negative numbers short. */
  static void putSigned(ByteBuffer out, long value) {
    put(out, (value << 1) ^ (value >> 63));
  }

  static long read(ByteBuffer in) {
    byte next = in.get();
    long value = next & 0x7f;
    for (int shift = 7; next < 0; shift += 7) {
      next = in.get();
      value |= (next & 0x7fL) << shift;
    }
    return value;
  }

  static long readSigned(ByteBuffer in) {
    long value = read(in);
    return (value >>> 1) ^ -(value & 1);
  }

  static int readSize(ByteBuffer in) {
    return Math.toIntExact(read(in));
  }
}
