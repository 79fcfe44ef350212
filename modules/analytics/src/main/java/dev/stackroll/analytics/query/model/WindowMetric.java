package dev.stackroll.analytics.query.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A metric that looks at other buckets of its group.
 *
 * @param span in buckets, whether or not each has a row
 */
public record WindowMetric(Kind kind, Metric inner, int span) implements Metric {
  public enum Kind {
    CUMULATIVE,
    MOVING_AVG,
    LAG,
    LEAD,
    DIFF,
    INCREASE
  }

  @Override
  public List<Metric> operands() {
    return List.of(inner);
  }

  /** Says whether its total is the sum of its rows, and not the inner metric's total. */
  boolean addsUpRows() {
    return kind == Kind.DIFF || kind == Kind.INCREASE;
  }

  @Override
  public double[] evaluate(Frame frame) {
    ToDoubleFunction<Metric> sumOfRows = frame.sumOfRows();
    if (sumOfRows != null) {
      return addsUpRows()
          ? frame.mapRows(row -> sumOfRows.applyAsDouble(this))
          : inner.evaluate(frame);
    }
    double[] values = inner.evaluate(frame);
    return switch (kind) {
      case CUMULATIVE -> runningSums(frame.positions(), values, Integer.MAX_VALUE);
      case MOVING_AVG -> runningSums(frame.positions(), values, span);
      case LAG -> shifted(frame, values, -span);
      case LEAD -> shifted(frame, values, span);
      case DIFF, INCREASE ->
          frame.mapRows(row -> row == 0 ? 0 : change(values[row - 1], values[row]));
    };
  }

  /** For an increase, a fall means that the counter started again from 0. */
  private double change(double before, double now) {
    if (kind == Kind.INCREASE && now < before) {
      return now;
    }
    var change = new ExactSum();
    change.add(now);
    change.subtract(before);
    return change.dividedBy(1);
  }

  private static double[] shifted(Frame frame, double[] values, int by) {
    return frame.mapRows(
        row -> {
          int other = Arrays.binarySearch(frame.positions(), frame.positions()[row] + by);
          return other < 0 ? 0 : values[other];
        });
  }

  private double[] runningSums(int[] positions, double[] values, int width) {
    double[] results = new double[values.length];
    var sum = new ExactSum();
    int oldest = 0;
    for (int row = 0; row < values.length; row++) {
      sum.add(values[row]);
      while (positions[row] - positions[oldest] >= width) {
        sum.subtract(values[oldest++]);
      }
      results[row] =
          sum.dividedBy(kind == Kind.MOVING_AVG ? Math.min(width, positions[row] + 1) : 1);
    }
    return results;
  }
}
