package dev.stackroll.rollup.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.analytics.RollupTier;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class SeriesTest {
  @Test
  void keysAndPartitionsArePinned() {
    var series = new Series(7, 3, "pageview", Arrays.asList("/é", null, ""));
    assertThat(series.key()).hasToString("92baec85-7644-b601-d569-860ec19c264a");
    assertThat(series.partition()).isEqualTo(20);
  }

  @Test
  void slicesArePinned() {
    Instant bucket = Instant.parse("2026-12-31T00:00:00Z");
    assertThat(
            Stream.of(RollupTier.values())
                .map(
                    tier ->
                        RollupSlice.holding(7, tier, bucket.minus(Duration.ofDays(45))).table()))
        .containsExactly(
            "rollups_7_minute_to_20261117",
            "rollups_7_hour_to_20261201",
            "rollups_7_day_to_20270101",
            "rollups_7_month_to_20270101");
    assertThat(RollupSlice.holding(7, RollupTier.DAY, Instant.EPOCH).table())
        .isEqualTo("rollups_7_day_to_20000101");
  }
}
