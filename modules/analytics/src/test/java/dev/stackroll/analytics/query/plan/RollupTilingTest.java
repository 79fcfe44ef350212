package dev.stackroll.analytics.query.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.query.model.BucketInterval;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupTier;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollupTilingTest {
  private static final Instant NOW = Instant.parse("2026-06-15T12:00:00Z");
  private static final List<String> ZONES =
      List.of("UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe");
  private static final Retention KEEP_ALL =
      new Retention(
          Retention.KeepRule.FOR_EVER,
          Retention.KeepRule.FOR_EVER,
          Retention.KeepRule.FOR_EVER,
          Retention.KeepRule.FOR_EVER,
          Retention.KeepRule.FOR_EVER);

  @Test
  void theCoarsestRowsGoFirstAndFinerOnesFillTheEnds() {
    var tiling = tiling("UTC", range("2026-01-30T22:58:00Z", "2026-03-02T01:00:00Z"), null);

    assertThat(tiling.coverWithCompleteRows(TimeRange.NONE)).isEmpty();
    assertThat(tiling.tiles())
        .containsExactly(
            tile(RollupTier.MINUTE, "2026-01-30T22:58:00Z", "2026-01-30T23:00:00Z"),
            tile(RollupTier.HOUR, "2026-01-30T23:00:00Z", "2026-01-31T00:00:00Z"),
            tile(RollupTier.DAY, "2026-01-31T00:00:00Z", "2026-02-01T00:00:00Z"),
            tile(RollupTier.MONTH, "2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"),
            tile(RollupTier.DAY, "2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z"),
            tile(RollupTier.HOUR, "2026-03-02T00:00:00Z", "2026-03-02T01:00:00Z"));
  }

  @Test
  void aPartOfAMinuteIsLeftAsAGap() {
    var tiling = tiling("UTC", range("2026-03-01T09:59:30Z", "2026-03-01T11:00:00Z"), null);

    assertThat(tiling.coverWithCompleteRows(TimeRange.NONE))
        .containsExactly(range("2026-03-01T09:59:30Z", "2026-03-01T10:00:00Z"));
  }

  @Test
  void aDayRowFollowsTheProjectsZoneWhenTheClocksChange() {
    var tiling =
        tiling("Europe/Berlin", range("2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z"), null);

    tiling.coverWithCompleteRows(TimeRange.NONE);
    assertThat(tiling.tiles())
        .containsExactly(tile(RollupTier.DAY, "2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z"));
  }

  @Test
  void noRowIsCoarserThanTheQuerysBuckets() {
    var tiling = tiling("UTC", range("2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"), "6h");

    tiling.coverWithCompleteRows(TimeRange.NONE);
    assertThat(tiling.tiles()).extracting(SourcePlan.Tile::tier).containsExactly(RollupTier.HOUR);
  }

  @Test
  void monthsThatLieAheadAreNeitherReadNorMissed() {
    var tiling = tiling("UTC", range("2026-06-01T00:00:00Z", "2030-01-01T00:00:00Z"), null);

    assertThat(tiling.coverWithCompleteRows(TimeRange.NONE)).isEmpty();
    assertThat(tiling.tiles())
        .containsExactly(tile(RollupTier.MONTH, "2026-06-01T00:00:00Z", "2026-07-01T00:00:00Z"));
  }

  @Test
  void rawEventsCoverAGapOnlyFromWhenTheyAreKept() {
    TimeRange gap = range("2026-03-01T00:00:00Z", "2026-03-03T00:00:00Z");
    var tiling = tiling("UTC", gap, null);

    assertThat(tiling.coverWithRawEvents(List.of(gap), Instant.parse("2026-03-02T00:00:00Z")))
        .containsExactly(range("2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z"));
    assertThat(tiling.tiles())
        .containsExactly(tile(null, "2026-03-02T00:00:00Z", "2026-03-03T00:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void tilesCoverARangeExactlyOnceWithRowsThatEachLieInOneBucket(int seed) {
    var random = new SplittableRandom(seed);
    List<String> intervals = Arrays.asList(null, "hour", "day", "week", "month", "90m");
    for (int round = 0; round < 100; round++) {
      String zoneName = ZONES.get(random.nextInt(ZONES.size()));
      String interval = intervals.get(random.nextInt(intervals.size()));
      TimeRange range = randomRange(random);
      ZoneId zone = ZoneId.of(zoneName);
      String trial = "%s by %s in %s".formatted(range, interval, zone);

      var tiling = tiling(zoneName, range, interval);
      tiling.coverWithRawEvents(tiling.coverWithCompleteRows(TimeRange.NONE), TimeRange.EARLIEST);

      Instant covered = range.start();
      for (SourcePlan.Tile tile : tiling.tiles()) {
        assertThat(tile.range().start()).as(trial).isEqualTo(covered);
        covered = tile.range().end();
        if (tile.tier() == null) {
          assertThat(Duration.between(tile.range().start(), covered))
              .as(trial)
              .isLessThan(Duration.ofMinutes(2));
        } else {
          assertThat(rowsOf(tile, zone))
              .as(trial)
              .allMatch(
                  row ->
                      bucketOf(row.start(), interval, zone)
                          .equals(bucketOf(row.end().minusMillis(1), interval, zone)));
        }
      }
      assertThat(covered).as(trial).isEqualTo(range.end());
    }
  }

  @Test
  void noTileHoldsARowOfACoarserTier() {
    Map<RollupTier, RollupTier> coarserTiers =
        Map.of(
            RollupTier.MINUTE,
            RollupTier.HOUR,
            RollupTier.HOUR,
            RollupTier.DAY,
            RollupTier.DAY,
            RollupTier.MONTH);
    var random = new SplittableRandom(4);
    for (int round = 0; round < 300; round++) {
      String zone = ZONES.get(random.nextInt(ZONES.size()));
      var tiling = tiling(zone, randomRange(random), null);
      tiling.coverWithCompleteRows(TimeRange.NONE);

      for (SourcePlan.Tile tile : tiling.tiles()) {
        RollupTier coarser = coarserTiers.get(tile.tier());
        if (coarser != null) {
          Instant first =
              nextBoundary(tile.range().start().minusMillis(1), coarser, ZoneId.of(zone));
          assertThat(nextBoundary(first, coarser, ZoneId.of(zone)))
              .as("%s in %s", tile, zone)
              .isAfter(tile.range().end());
        }
      }
    }
  }

  /** Its length is between a second and three months, and it lies in the past two years. */
  private static TimeRange randomRange(SplittableRandom random) {
    Instant end = NOW.minusSeconds(random.nextLong(Duration.ofDays(700).toSeconds()));
    return new TimeRange(end.minusSeconds(1 + random.nextLong(1L << random.nextInt(8, 24))), end);
  }

  /**
   * Walks the calendar without the product's own arithmetic, and checks that the tile is made of
   * whole rows.
   */
  private static List<TimeRange> rowsOf(SourcePlan.Tile tile, ZoneId zone) {
    List<TimeRange> rows = new ArrayList<>();
    Instant start = nextBoundary(tile.range().start().minusMillis(1), tile.tier(), zone);
    assertThat(start).as("%s", tile).isEqualTo(tile.range().start());
    while (start.isBefore(tile.range().end())) {
      Instant end = nextBoundary(start, tile.tier(), zone);
      rows.add(new TimeRange(start, end));
      start = end;
    }
    assertThat(start).as("%s", tile).isEqualTo(tile.range().end());
    return rows;
  }

  private static Instant nextBoundary(Instant time, RollupTier tier, ZoneId zone) {
    LocalDate date = LocalDate.ofInstant(time, zone);
    return switch (tier) {
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60);
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS).plusSeconds(3_600);
      case DAY -> date.plusDays(1).atStartOfDay(zone).toInstant();
      case MONTH -> date.withDayOfMonth(1).plusMonths(1).atStartOfDay(zone).toInstant();
    };
  }

  private static Object bucketOf(Instant time, String interval, ZoneId zone) {
    LocalDate date = LocalDate.ofInstant(time, zone);
    return switch (String.valueOf(interval)) {
      case "hour" -> time.atZone(zone).toLocalDateTime().withMinute(0).withSecond(0).withNano(0);
      case "90m" -> List.of(date, time.atZone(zone).toLocalTime().toSecondOfDay() / 5_400);
      case "day" -> date;
      case "week" -> date.with(DayOfWeek.MONDAY);
      case "month" -> date.withDayOfMonth(1);
      default -> "the only bucket";
    };
  }

  private static RollupTiling tiling(String zoneName, TimeRange range, String interval) {
    ZoneId zone = ZoneId.of(zoneName);
    var timeline =
        new Timeline(
            range, zone, interval == null ? null : BucketInterval.parse(interval), List.of());
    return new RollupTiling(KEEP_ALL, zone, NOW, timeline, TimeRange.EARLIEST);
  }

  private static SourcePlan.Tile tile(RollupTier tier, String start, String end) {
    return new SourcePlan.Tile(tier, range(start, end));
  }

  private static TimeRange range(String start, String end) {
    return new TimeRange(Instant.parse(start), Instant.parse(end));
  }
}
