package dev.stackroll.search.query.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartBucketsTest {
  @ParameterizedTest
  @CsvSource({
    "2026-03-15T00:00:00Z, 2026-03-16T00:00:00Z, UTC,           PT30M, 48, 2026-03-15T00:00:00Z",
    "2026-03-15T10:10:00Z, 2026-03-17T10:10:00Z, Asia/Kolkata,  PT1H,  49, 2026-03-15T09:30:00Z",
    "2026-03-01T12:00:00Z, 2026-04-10T12:00:00Z, Europe/Berlin, P1D,   41, 2026-02-28T23:00:00Z",
    "2026-03-01T12:00:00Z, 2026-06-01T00:00:00Z, UTC,           P7D,   14, 2026-02-23T00:00:00Z",
    "2024-05-20T00:00:00Z, 2026-06-01T00:00:00Z, UTC,           P1M,   25, 2024-05-01T00:00:00Z"
  })
  void theNarrowestRoundWidthIsChosen(
      Instant start, Instant end, ZoneId zone, String interval, int count, Instant first) {
    ChartBuckets buckets = ChartBuckets.covering(new TimeRange(start, end), zone);
    assertThat(buckets.interval()).isEqualTo(interval);
    assertThat(buckets.starts()).hasSize(count).startsWith(first);
  }

  @Test
  void anyRangeInAnyZoneIsCoveredWithNoBucketToSpare() {
    Random random = new Random(11);
    List<String> zones = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    for (int round = 0; round < 3_000; round++) {
      Instant start =
          Instant.ofEpochMilli(random.nextLong(-3_000_000_000_000L, 3_000_000_000_000L));
      var range =
          new TimeRange(start, start.plusMillis(1 + random.nextLong(1L << random.nextInt(1, 47))));
      ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
      List<Instant> starts = ChartBuckets.covering(range, zone).starts();
      assertThat(starts)
          .as("%s in %s", range, zone)
          .hasSizeBetween(1, ChartBuckets.MAX_BUCKETS)
          .isSorted()
          .doesNotHaveDuplicates();
      assertThat(starts.get(0)).isBeforeOrEqualTo(range.start());
      assertThat(starts.subList(1, starts.size()))
          .allMatch(each -> each.isAfter(range.start()) && range.contains(each));
    }
  }
}
