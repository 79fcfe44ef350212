package dev.stackroll.analytics.query.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WindowMetricTest {
  private static final Metric.Aggregate LEAF =
      new Metric.Aggregate(
          new MetricSubject("any", DimensionFilter.always()), RollupFigure.EVENTS, "");

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @EnumSource(WindowMetric.Kind.class)
  void aWindowOverSomeBucketsEqualsOneOverAllWithZeros(WindowMetric.Kind kind) {
    for (int round = 0; round < 200; round++) {
      int span = random.nextInt(1, 8);
      int[] positions = IntStream.range(0, 20).filter(position -> random.nextBoolean()).toArray();
      double[] values = random.ints(positions.length, -50, 50).asDoubleStream().toArray();
      double[] all = new double[40];
      IntStream.range(0, positions.length).forEach(row -> all[positions[row]] = values[row]);
      double[] expected =
          IntStream.range(0, positions.length)
              .mapToDouble(
                  row -> {
                    int at = positions[row];
                    double before = values[Math.max(0, row - 1)];
                    return switch (kind) {
                      case CUMULATIVE -> Arrays.stream(all, 0, at + 1).sum();
                      case MOVING_AVG ->
                          Arrays.stream(all, Math.max(0, at + 1 - span), at + 1)
                              .average()
                              .orElseThrow();
                      case LAG -> at < span ? 0 : all[at - span];
                      case LEAD -> all[at + span];
                      case DIFF -> all[at] - before;
                      case INCREASE -> all[at] < before ? all[at] : all[at] - before;
                    };
                  })
              .toArray();
      assertThat(
              new WindowMetric(kind, LEAF, span)
                  .evaluate(new Metric.Frame(positions, leaf -> values, position -> 1, null)))
          .containsExactly(expected);
    }
  }
}
