package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.CaseRunner.assertSameRows;
import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static dev.stackroll.acceptance.searching.OracleFilter.is;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.stackroll.acceptance.support.ApiReply;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class StatsTest extends AgainstOracle {
  private static final String STATS = "stack-rollups/stats";

  /** Fifty, and a part bucket at each end. */
  private static final int MAX_BUCKETS = 52;

  private static final List<String> ZONES =
      List.of("Europe/Berlin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "UTC");

  private record Bucket(Instant date, long events, long stacks) {}

  @Test
  void generatedFiltersAndRangesGiveTheRightTotalsAndBuckets() {
    for (int i = 0; i < 30 * SeededChoices.ROUNDS; i++) {
      check(filters.mixed(dice.below(4)), anyTime(), GeneratedProject.ZONE);
    }
  }

  @Test
  void rangesThatCutThroughHoursAndDaysCountEachEventOnceInAnyZone() {
    for (int i = 0; i < 15 * SeededChoices.ROUNDS; i++) {
      String zone = ZONES.get(i % ZONES.size());
      OracleFilter filter = i % 3 == 0 ? filters.tree(1, List.of(DocumentedField.OF_STACKS)) : NONE;
      check(
          filter,
          OracleTimeRange.cutting(world.events(), dice),
          ZoneId.of(zone),
          "time_zone",
          zone);
    }
  }

  @Test
  void filtersOnEnvironmentLevelReleaseAndTypeCountEachEventOnce() {
    for (int i = 0; i < 15 * SeededChoices.ROUNDS; i++) {
      OracleTimeRange time =
          dice.percent(70) ? OracleTimeRange.cutting(world.events(), dice) : anyTime();
      check(filters.ofFacets(dice.below(3)), time, GeneratedProject.ZONE);
    }
  }

  @Test
  void stacksAreNewInTheEnvironmentsThatTheFilterNames() {
    for (int i = 0; i < 8 * SeededChoices.ROUNDS; i++) {
      OracleFilter filter =
          i % 2 == 0 ? is("environment", "staging") : filters.ofStartsInEnvironments();
      check(filter, OracleTimeRange.cutting(world.events(), dice), GeneratedProject.ZONE);
    }
  }

  @Test
  void withNoTimeTheBucketsCoverTheEvents() {
    check(NONE, OracleTimeRange.ALL, GeneratedProject.ZONE);
    check(
        is("level", "fatal"),
        OracleTimeRange.ALL,
        ZoneId.of("America/New_York"),
        "time_zone",
        ZONES.get(1));
  }

  @Test
  void bucketsOfEveryWidthFollowTheZoneAcrossItsClockChanges() {
    for (String zone : ZONES) {
      checkDays("2026-03-07", "2026-03-08", zone);
      checkDays("2026-03-29", "2026-03-29", zone);
      checkDays("2026-03-26", "2026-04-07", zone);
      checkDays("2026-03-01", "2026-04-09", zone);
      checkDays("2025-10-01", "2026-04-09", zone);
    }
  }

  @Test
  void aRangeOfYearsHasMonthsForBuckets() {
    OracleTimeRange years = OracleTimeRange.days("2023-01-01", "2026-04-09", GeneratedProject.ZONE);

    assertThat(world.get(STATS, NONE, years).text("interval")).isEqualTo("P1M");
    check(NONE, years, GeneratedProject.ZONE);
    check(
        NONE,
        OracleTimeRange.days("1990-01-01", "2030-12-31", GeneratedProject.ZONE),
        GeneratedProject.ZONE);
    check(
        NONE,
        OracleTimeRange.days("0001-01-02", "9999-12-30", GeneratedProject.ZONE),
        GeneratedProject.ZONE);
  }

  @Test
  void anOffsetIsAZoneThatNeverChanges() {
    ZoneOffset zone = ZoneOffset.ofHoursMinutes(-9, -30);
    check(NONE, OracleTimeRange.days("2026-03-01", "2026-04-09", zone), zone, "offset", "-570m");
    check(NONE, OracleTimeRange.days("2026-03-29", "2026-03-29", zone), zone, "offset", "-09:30");
  }

  @Test
  void whenNothingMatchesEveryFigureIsZero() {
    check(is("level", "absent"), OracleTimeRange.ALL, GeneratedProject.ZONE);
    check(
        is("level", "absent"),
        OracleTimeRange.days("2026-03-01", "2026-03-31", GeneratedProject.ZONE),
        GeneratedProject.ZONE);
    check(
        NONE,
        OracleTimeRange.days("2020-01-01", "2020-01-31", GeneratedProject.ZONE),
        GeneratedProject.ZONE);
  }

  private void checkDays(String first, String last, String zone) {
    check(
        NONE,
        OracleTimeRange.days(first, last, ZoneId.of(zone)),
        ZoneId.of(zone),
        "time_zone",
        zone);
  }

  private void check(OracleFilter filter, OracleTimeRange time, ZoneId zone, String... query) {
    List<OracleFacts> events = oracle.matching(filter, time);
    cases.check(
        () -> {
          ApiReply stats = world.get(STATS, filter, time, query).expect(200);
          assertTotals(stats.json(), events, oracle.newStacks(filter, time));
          assertBuckets(stats.json(), events, time, zone);
        },
        filter.text(),
        time.text(),
        query);
  }

  private static void assertTotals(JsonNode stats, List<OracleFacts> events, long newStacks) {
    List<OracleFacts> stacks = SearchOracle.stacksOf(events);
    assertThat(stats.required("total_events").asLong())
        .as("events")
        .isEqualTo(SearchOracle.total(events));
    assertThat(stats.required("total_stacks").asLong()).as("stacks").isEqualTo(stacks.size());
    assertThat(stats.required("new_stacks").asLong()).as("new stacks").isEqualTo(newStacks);
  }

  /** The server picks the width and the first start. Everything else follows from those. */
  private static void assertBuckets(
      JsonNode stats, List<OracleFacts> events, OracleTimeRange time, ZoneId zone) {
    List<Bucket> actual = stats.required("buckets").valueStream().map(StatsTest::bucket).toList();
    boolean bounded = !time.start().equals(Instant.MIN);
    if (actual.isEmpty()) {
      assertThat(events).as("events, with no bucket").isEmpty();
      assertThat(bounded).as("a range with no bucket").isFalse();
      return;
    }
    String interval = stats.required("interval").asText();
    TemporalAmount width =
        interval.contains("T") ? Duration.parse(interval) : Period.parse(interval);
    ZonedDateTime start = actual.get(0).date().atZone(zone);
    assertAligned(start, width);

    List<Bucket> expected = new ArrayList<>();
    while (expected.size() < actual.size()) {
      ZonedDateTime end = start.plus(width);
      var bucket = new OracleTimeRange("", start.toInstant(), end.toInstant());
      List<OracleFacts> inside =
          events.stream().filter(e -> bucket.contains(e.instant("date"))).toList();
      expected.add(
          new Bucket(
              bucket.start(), SearchOracle.total(inside), SearchOracle.stacksOf(inside).size()));
      start = end;
    }
    assertSameRows("The chart by " + interval, actual, expected);
    assertThat(actual.size()).as("buckets of " + interval).isLessThanOrEqualTo(MAX_BUCKETS);
    assertThat(actual.stream().mapToLong(Bucket::events).sum())
        .isEqualTo(SearchOracle.total(events));
    if (bounded) {
      Instant firstEnd = actual.get(0).date().atZone(zone).plus(width).toInstant();
      assertThat(time.start()).as("the start").isAfterOrEqualTo(actual.get(0).date());
      assertThat(time.start()).as("the start").isBefore(firstEnd);
      assertThat(start.toInstant()).as("the last bucket's end").isAfterOrEqualTo(time.end());
      if (!time.endsNow()) {
        assertThat(Iterables.getLast(actual).date()).as("the last bucket").isBefore(time.end());
      }
    }
  }

  private static void assertAligned(ZonedDateTime start, TemporalAmount width) {
    if (width instanceof Period period) {
      assertThat(start.toLocalTime()).as("the start of %s", width).isEqualTo(LocalTime.MIDNIGHT);
      assertThat(period.toTotalMonths() == 0 || start.getDayOfMonth() == 1).isTrue();
    } else {
      assertThat(start.toLocalTime().toNanoOfDay() % Duration.from(width).toNanos())
          .as("%s as the start of %s", start, width)
          .isZero();
    }
  }

  private static Bucket bucket(JsonNode json) {
    return new Bucket(
        Instant.parse(json.required("date").asText()),
        json.required("events").asLong(),
        json.required("stacks").asLong());
  }
}
