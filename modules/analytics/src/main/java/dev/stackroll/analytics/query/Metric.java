package dev.stackroll.analytics.query;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;

/** A tree whose leaves are read from the stores. It is worked out for a group's buckets at once. */
sealed interface Metric {
  /** The leaves give arrays of one length, which must not be changed. */
  double[] over(Function<Aggregate, double[]> leaves);

  Stream<Aggregate> aggregates();

  default boolean needsVisitors() {
    return aggregates().anyMatch(aggregate -> aggregate.figure() == Figure.VISITORS);
  }

  /**
   * The events that a figure is about. Figures of one subject are read together.
   *
   * @param event may be {@link Definition#ANY_STACKED}
   * @param where holds beside the query's filter
   */
  record Subject(String event, Criterion where) {}

  /** The value's name is empty unless the figure is about one. */
  record Aggregate(Subject subject, Figure figure, String valueName) implements Metric {
    @Override
    public double[] over(Function<Aggregate, double[]> leaves) {
      return leaves.apply(this);
    }

    @Override
    public Stream<Aggregate> aggregates() {
      return Stream.of(this);
    }
  }

  /** 0 where the divisor is, and never above the ceiling. */
  record Ratio(Metric dividend, Metric divisor, double ceiling) implements Metric {
    @Override
    public double[] over(Function<Aggregate, double[]> leaves) {
      double[] above = dividend.over(leaves);
      double[] below = divisor.over(leaves);
      double[] ratios = new double[above.length];
      Arrays.setAll(ratios, i -> below[i] == 0 ? 0 : Math.min(above[i] / below[i], ceiling));
      return ratios;
    }

    @Override
    public Stream<Aggregate> aggregates() {
      return Stream.concat(dividend.aggregates(), divisor.aggregates());
    }
  }
}
