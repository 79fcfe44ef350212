package dev.stackroll.analytics.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistributionTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100, Distribution.MAX_EXACT, 20_000})
  void aPercentileIsExactWhileSmallAndThenWithinOnePercent(int count) {
    double[] numbers =
        DoubleStream.generate(() -> random.nextGaussian() * Math.pow(10, random.nextInt(-3, 300)))
            .limit(count)
            .toArray();
    double[] sorted = Arrays.stream(numbers).sorted().toArray();
    for (int permille : List.of(0, 1, 290, 500, 570, 950, 999, 1000)) {
      var distribution = new Distribution(BigDecimal.valueOf(permille, 1));
      Arrays.stream(numbers)
          .forEach(
              number ->
                  distribution.add(new Statistic.Sample(Double.doubleToLongBits(number), 1, 0, 0)));
      double truth = sorted[permille * (count - 1) / 1000];
      boolean exact = count <= Distribution.MAX_EXACT || permille % 1000 == 0;
      assertThat(distribution.result())
          .as("%d of %d", permille, count)
          .isCloseTo(truth, within(exact ? 0 : Math.abs(truth) * 0.008));
    }
  }
}
