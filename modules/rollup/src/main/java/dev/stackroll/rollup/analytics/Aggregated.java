package dev.stackroll.rollup.analytics;

import java.util.Map;

/** Makes the measures of many events at once, where a store has already grouped them. */
public final class Aggregated {
  private Aggregated() {}

  public static Measures visitors(long[] visitors) {
    return new Measures(sketch(visitors, 0, visitors.length), new ValueSums());
  }

  /** Merges by halves, because a sketch copies its list for each addition. */
  private static VisitorSketch sketch(long[] visitors, int from, int to) {
    if (to - from <= 1) {
      return from == to ? new VisitorSketch() : VisitorSketch.of(visitors[from]);
    }
    int middle = (from + to) >>> 1;
    VisitorSketch sketch = sketch(visitors, from, middle);
    sketch.add(sketch(visitors, middle, to));
    return sketch;
  }

  /** Makes the measures of a value that so many events carry, by repeated doubling. */
  public static Measures value(String name, double value, long times) {
    var all = new Measures();
    var doubled = new Measures(new VisitorSketch(), ValueSums.of(Map.of(name, value)));
    for (long left = times; left > 0; left >>= 1) {
      if ((left & 1) == 1) {
        all.add(doubled);
      }
      doubled.add(doubled.copy());
    }
    return all;
  }
}
