package dev.stackroll.rollup.sketch;

import java.nio.ByteBuffer;

/**
 * The visitors of analytics rows: exact up to {@link #MAX_EXACT}, then within 0.6% (one standard
 * error).
 */
public final class VisitorSketch extends DistinctSketch<VisitorSketch> {
  /** A list of this length is as large as the registers. */
  public static final int MAX_EXACT = 4_096;

  private static final int PRECISION = 14;

  /** The visitor 0 stands for nobody, and is not counted. */
  public static VisitorSketch of(long visitor) {
    var sketch = new VisitorSketch();
    if (visitor != 0) {
      sketch.add(visitor);
    }
    return sketch;
  }

  public static VisitorSketch decode(byte[] bytes) {
    return decodeInto(new VisitorSketch(), "A stored visitor sketch", bytes);
  }

  /** Reads what {@link #encodeBare} wrote for a sketch of this count. */
  public static VisitorSketch decodeBare(long count, ByteBuffer in) {
    var sketch = new VisitorSketch();
    sketch.readBare(count, in);
    return sketch;
  }

  public static int bareBytes(long count) {
    return count > MAX_EXACT ? 1 << PRECISION : (int) count * Integer.BYTES;
  }

  @Override
  protected int maxExact() {
    return MAX_EXACT;
  }

  @Override
  protected int precision() {
    return PRECISION;
  }
}
