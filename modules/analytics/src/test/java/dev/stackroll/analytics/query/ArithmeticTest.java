package dev.stackroll.analytics.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Problem;
import dev.stackroll.search.hits.HitColumns;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArithmeticTest {
  private static final Metric.Aggregate LEAF =
      new Metric.Aggregate(new Subject("any", Criterion.always()), Figure.EVENTS, "");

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

  @ParameterizedTest
  @EnumSource(Window.Kind.class)
  void aWindowOverSomeBucketsEqualsOneOverAllWithZeros(Window.Kind kind) {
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
              new Window(kind, LEAF, span)
                  .over(new Metric.Frame(positions, leaf -> values, position -> 1, null)))
          .containsExactly(expected);
    }
  }

  @Test
  void aDamagedKeyGivesAMetricOrAClearRefusal() {
    var formulas =
        new Formulas(
            new MetricKeys("pageview", Criterion.always(), Set.of()), FilterLimits.DEFAULT);
    List<String> keys =
        List.of(
            "percent(div(where(p99.9:ms@load, \"country:DE\", 'page:\\'a\\''), -1e3))",
            "moving_avg(rate(distinct:dimensions.plan,60),7)",
            "histogram(ms@load,0,1.5,Infinity)");
    List<String> pieces =
        List.of("(", ")", ",", "\"", "'", "\\", ":", "@", "$", " ", "\0", "9", "NaN", "lag(", "");
    int read = 0;
    for (int round = 0; round < 20_000; round++) {
      var key = new StringBuilder(keys.get(round % keys.size()));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(key.length());
        key.replace(at, at + random.nextInt(3), pieces.get(random.nextInt(pieces.size())));
      }
      try {
        Formulas.expand(key.toString()).forEach(formulas::parse);
        read++;
      } catch (Problem refusal) {
        assertThat(refusal.code())
            .as("%s", key)
            .isIn(Problem.Code.INVALID_REQUEST, Problem.Code.INVALID_FILTER);
      }
    }
    assertThat(read).isBetween(5_000, 15_000);
  }

  @Test
  void anAxisSplitsIntoPartsThatCoverIt() {
    for (int round = 0; round < 1_000; round++) {
      long[] ends =
          LongStream.generate(() -> random.nextLong() >> random.nextInt(64))
              .limit(2)
              .sorted()
              .toArray();
      List<Portions.Axis> parts =
          new Portions.Axis(HitColumns.VISITOR, ends[0], ends[1]).split(random.nextInt(2, 50));
      assertThat(parts.get(0).first()).isEqualTo(ends[0]);
      assertThat(Iterables.getLast(parts).last()).isEqualTo(ends[1]);
      assertThat(IntStream.range(1, parts.size()))
          .allMatch(
              i ->
                  parts.get(i).first() == parts.get(i - 1).last() + 1
                      && parts.get(i).first() <= parts.get(i).last());
      Portions.Axis tight =
          Portions.Axis.of(HitColumns.VISITOR).within((double) ends[0], (double) ends[1]);
      assertThat(tight.first()).isLessThanOrEqualTo(ends[0]);
      assertThat(tight.last()).isGreaterThanOrEqualTo(ends[1]);
    }
  }
}
