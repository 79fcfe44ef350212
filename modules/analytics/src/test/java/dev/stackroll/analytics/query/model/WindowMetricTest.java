package dev.stackroll.analytics.query.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WindowMetricTest {
  private static final int BUCKETS = 20;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @EnumSource(WindowMetric.Kind.class)
  void aWindowOverSomeCountsEqualsOneOverAllWithZeros(WindowMetric.Kind kind) {
    check(kind, RollupFigure.EVENTS, 0);
  }

  @ParameterizedTest
  @EnumSource(WindowMetric.Kind.class)
  void aWindowOverAveragesPassesOverThoseWithNoValue(WindowMetric.Kind kind) {
    check(kind, RollupFigure.AVG, Double.NaN);
  }

  private void check(WindowMetric.Kind kind, RollupFigure figure, double empty) {
    var leaf = new Metric.Aggregate(new MetricSubject("any", DimensionFilter.always()), figure, "");
    for (int round = 0; round < 200; round++) {
      int span = random.nextInt(1, 8);
      int[] positions =
          IntStream.range(0, BUCKETS).filter(position -> random.nextBoolean()).toArray();
      double[] values =
          random.ints(positions.length, -50, 50).mapToDouble(n -> n % 4 == 0 ? empty : n).toArray();
      double[] all = new double[BUCKETS];
      Arrays.fill(all, empty);
      IntStream.range(0, positions.length).forEach(row -> all[positions[row]] = values[row]);
      double[] expected =
          IntStream.range(0, positions.length)
              .mapToDouble(
                  row -> {
                    int at = positions[row];
                    double before =
                        known(values, 0, row).reduce((first, last) -> last).orElse(all[at]);
                    return switch (kind) {
                      case CUMULATIVE ->
                          known(all, 0, at + 1).reduce(Double::sum).orElse(Double.NaN);
                      case MOVING_AVG ->
                          known(all, Math.max(0, at + 1 - span), at + 1)
                              .average()
                              .orElse(Double.NaN);
                      case LAG -> at < span ? Double.NaN : all[at - span];
                      case LEAD -> at + span >= BUCKETS ? Double.NaN : all[at + span];
                      case DIFF -> all[at] - before;
                      case INCREASE -> all[at] < before ? all[at] : all[at] - before;
                    };
                  })
              .toArray();
      var frame = new Metric.Frame(positions, BUCKETS, aggregate -> values, position -> 1, null);
      assertThat(new WindowMetric(kind, leaf, span).evaluate(frame)).isEqualTo(expected);
    }
  }

  private static DoubleStream known(double[] values, int from, int to) {
    return Arrays.stream(values, from, to).filter(value -> !Double.isNaN(value));
  }
}
