package dev.stackroll.analytics.query.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PercentileGathererTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100, PercentileGatherer.MAX_EXACT, 20_000})
  void aPercentileIsExactWhileSmallAndThenWithinOnePercent(int count) {
    double[] numbers =
        DoubleStream.generate(() -> random.nextGaussian() * Math.pow(10, random.nextInt(-3, 300)))
            .limit(count)
            .toArray();
    double[] sorted = Arrays.stream(numbers).sorted().toArray();
    for (int permille : List.of(0, 1, 290, 500, 570, 950, 999, 1000)) {
      var gatherer = new PercentileGatherer(BigDecimal.valueOf(permille, 1));
      Arrays.stream(numbers)
          .forEach(
              number ->
                  gatherer.add(new RawStatistic.Sample(Double.doubleToLongBits(number), 1, 0, 0)));
      double truth = sorted[permille * (count - 1) / 1000];
      boolean exact = count <= PercentileGatherer.MAX_EXACT || permille % 1000 == 0;
      assertThat(gatherer.result())
          .as("%d of %d", permille, count)
          .isCloseTo(truth, within(exact ? 0 : Math.abs(truth) * 0.008));
    }
  }
}
