package dev.stackroll.analytics.query.raw;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.stackroll.search.hits.HitColumns;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RangeSplitterTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void anAxisSplitsIntoPartsThatCoverIt() {
    for (int round = 0; round < 1_000; round++) {
      long[] ends =
          LongStream.generate(() -> random.nextLong() >> random.nextInt(64))
              .limit(2)
              .sorted()
              .toArray();
      List<RangeSplitter.Axis> parts =
          new RangeSplitter.Axis(HitColumns.VISITOR, ends[0], ends[1]).split(random.nextInt(2, 50));
      assertThat(parts.get(0).first()).isEqualTo(ends[0]);
      assertThat(Iterables.getLast(parts).last()).isEqualTo(ends[1]);
      assertThat(IntStream.range(1, parts.size()))
          .allMatch(
              i ->
                  parts.get(i).first() == parts.get(i - 1).last() + 1
                      && parts.get(i).first() <= parts.get(i).last());
      RangeSplitter.Axis tight =
          RangeSplitter.Axis.of(HitColumns.VISITOR).within((double) ends[0], (double) ends[1]);
      assertThat(tight.first()).isLessThanOrEqualTo(ends[0]);
      assertThat(tight.last()).isGreaterThanOrEqualTo(ends[1]);
    }
  }
}
