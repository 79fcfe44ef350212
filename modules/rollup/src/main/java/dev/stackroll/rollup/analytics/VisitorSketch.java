package dev.stackroll.rollup.analytics;

import dev.stackroll.model.Binary;
import dev.stackroll.rollup.Sketch;

/** Visitors: exact up to {@link #MAX_EXACT}, and then with a standard error of 0.6%. */
public final class VisitorSketch extends Sketch<VisitorSketch> {
  /** The longest list, which is as large as the registers. */
  public static final int MAX_EXACT = 4_096;

  private static final int PRECISION = 14;

  /** The visitor 0 is nobody. */
  public static VisitorSketch of(long visitor) {
    var sketch = new VisitorSketch();
    if (visitor != 0) {
      sketch.add(visitor);
    }
    return sketch;
  }

  public static VisitorSketch decode(byte[] bytes) {
    return Binary.read(
        "A stored visitor sketch",
        bytes,
        in -> {
          var sketch = new VisitorSketch();
          sketch.read(in);
          return sketch;
        });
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
