package dev.stackroll.analytics.query.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A metric that looks at other buckets of its group. It passes over those that have no value.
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

  /** It depends on other buckets, so an empty one alone does not tell. */
  @Override
  public double withoutEvents() {
    return Double.NaN;
  }

  /** Says whether its total is the sum of its rows, and not the inner metric's total. */
  boolean addsUpRows() {
    return kind == Kind.DIFF || kind == Kind.INCREASE;
  }

  @Override
  public double[] evaluate(Frame frame) {
    double[] values = inner.evaluate(frame);
    ToDoubleFunction<Metric> sumOfRows = frame.sumOfRows();
    if (sumOfRows != null) {
      return addsUpRows()
          ? frame.mapRows(row -> totalChange(sumOfRows.applyAsDouble(this), values[row]))
          : values;
    }
    return switch (kind) {
      case CUMULATIVE -> running(frame.positions(), values, frame.buckets(), ExactSum::total);
      case MOVING_AVG -> running(frame.positions(), values, span, ExactSum::mean);
      case LAG -> shifted(frame, values, -span);
      case LEAD -> shifted(frame, values, span);
      case DIFF, INCREASE -> changes(values);
    };
  }

  /** A count has not changed if it has no rows, but an average then has no value. */
  private static double totalChange(double sumOfRows, double innerTotal) {
    return Double.isNaN(sumOfRows) && innerTotal == 0 ? 0 : sumOfRows;
  }

  private double[] changes(double[] values) {
    double[] changes = new double[values.length];
    double before = Double.NaN;
    for (int row = 0; row < values.length; row++) {
      changes[row] = change(before, values[row]);
      before = Double.isNaN(values[row]) ? before : values[row];
    }
    return changes;
  }

  /** For an increase, a fall means that the counter started again from 0. */
  private double change(double before, double now) {
    if (Double.isNaN(now)) {
      return Double.NaN;
    }
    if (Double.isNaN(before)) {
      return 0;
    }
    if (kind == Kind.INCREASE && now < before) {
      return now;
    }
    var change = new ExactSum();
    change.add(now);
    change.add(-before);
    return change.total();
  }

  /** What lies outside the range was not read, and so is not known. */
  private double[] shifted(Frame frame, double[] values, int by) {
    double empty = inner.withoutEvents();
    return frame.mapRows(
        row -> {
          int position = frame.positions()[row] + by;
          if (position < 0 || position >= frame.buckets()) {
            return Double.NaN;
          }
          int other = Arrays.binarySearch(frame.positions(), position);
          return other < 0 ? empty : values[other];
        });
  }

  private double[] running(
      int[] positions, double[] values, int width, ToDoubleFunction<ExactSum> figure) {
    double empty = inner.withoutEvents();
    double[] results = new double[values.length];
    var window = new ExactSum();
    int oldest = 0;
    int emptyBuckets = 0;
    for (int row = 0; row < values.length; row++) {
      window.add(values[row]);
      while (positions[row] - positions[oldest] >= width) {
        window.add(values[oldest++], -1);
      }
      int emptyBefore = emptyBuckets;
      emptyBuckets = Math.min(width, positions[row] + 1) - (row + 1 - oldest);
      window.add(empty, emptyBuckets - emptyBefore);
      results[row] = figure.applyAsDouble(window);
    }
    return results;
  }
}
