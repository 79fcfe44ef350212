package dev.stackroll.analytics.query.plan;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.query.AnalyticsQuery;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonCutTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UTC              | 2026-06-15T06:00 | today         | previous-period | 2026-06-14T00:00 | 2026-06-14T06:00
          Asia/Kolkata     | 2026-06-15T06:10 | 7d            | previous-period | 2026-06-02T00:00 | 2026-06-08T06:10
          UTC              | 2026-06-15T06:00 | 30d           | previous-year   | 2025-05-17T00:00 | 2025-06-15T06:00
          UTC              | 2026-06-15T06:00 | this month    | previous-period | 2026-05-01T00:00 | 2026-05-15T06:00
          UTC              | 2026-03-30T06:00 | this month    | previous-period | 2026-02-01T00:00 | 2026-03-01T00:00
          UTC              | 2028-03-10T06:00 | this year     | previous-year   | 2027-01-01T00:00 | 2027-03-11T06:00
          UTC              | 2028-03-02T06:00 | 7d            | previous-year   | 2027-02-25T00:00 | 2027-03-03T06:00
          UTC              | 2029-03-02T06:00 | 7d            | previous-year   | 2028-02-24T00:00 | 2028-03-01T06:00
          UTC              | 2028-02-29T06:00 | today         | previous-year   | 2027-02-28T00:00 | 2027-02-28T06:00
          UTC              | 2029-03-01T06:00 | now-1d..now+1h | previous-year  | 2028-02-28T06:00 | 2028-02-29T06:00
          UTC              | 2028-06-15T06:00 | 2028-02-27..2028-03-01 | previous-year | 2027-02-27T00:00 | 2027-03-02T00:00
          UTC              | 2026-06-15T06:20 | this hour     | previous-period | 2026-06-15T05:00 | 2026-06-15T05:20
          UTC              | 2026-06-15T06:00 | today         | today-7         | 2026-06-08T00:00 | 2026-06-08T06:00
          UTC              | 2026-06-15T06:00 | tomorrow      | previous-period | 2026-06-15T00:00 | 2026-06-15T00:00
          UTC              | 2026-06-15T06:00 | yesterday     | 2026-05         | 2026-05-01T00:00 | 2026-06-01T00:00
          UTC              | 2026-06-15T06:00 | last 24 hours | 2026-05         | 2026-05-01T00:00 | 2026-06-01T00:00
          Europe/Berlin    | 2026-03-29T06:00 | today         | previous-period | 2026-03-28T00:00 | 2026-03-28T05:00
          Europe/Berlin    | 2026-03-31T06:00 | 7d            | previous-period | 2026-03-18T00:00 | 2026-03-24T06:00
          Europe/Berlin    | 2026-10-25T23:30 | today         | 2026-09         | 2026-09-01T00:00 | 2026-09-02T00:00
          America/Santiago | 2026-09-08T06:00 | 3d            | previous-period | 2026-09-03T00:00 | 2026-09-05T06:00
          """)
  void theEarlierRangeIsCutToAsMuchAsHasPassed(
      ZoneId zone,
      LocalDateTime now,
      String time,
      String compare,
      LocalDateTime from,
      LocalDateTime to) {
    ComparisonCut cut = cut(zone, now.atZone(zone).toInstant(), Hit.PAGEVIEW, time, compare);

    assertThat(cut.range())
        .isEqualTo(new TimeRange(from.atZone(zone).toInstant(), to.atZone(zone).toInstant()));
    assertThat(cut.remarks().warnings()).isEmpty();
    assertThat(cut.remarks().notices()).isEmpty();
  }

  /** Raw errors are kept for 90 days, and hour rows for 400. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UTC          | 100d  | previous-period | 2026-03-07T06:00 | true
          UTC          | today | previous-year   | 2025-06-15T06:00 | false
          UTC          | 500d  | previous-period | 2025-01-31T00:00 | true
          Asia/Kolkata | 100d  | previous-period | 2026-03-07T00:00 | true
          Asia/Kolkata | today | previous-year   | 2025-06-15T06:30 | false
          """)
  void withoutRawEventsItEndsAtTheNearestRowAndSaysSo(
      ZoneId zone, String time, String compare, LocalDateTime to, boolean isComplete) {
    Instant now = LocalDateTime.parse("2026-06-15T06:20").atZone(zone).toInstant();
    ComparisonCut cut = cut(zone, now, Hit.ERROR, time, compare);

    assertThat(cut.range().end()).isEqualTo(to.atZone(zone).toInstant());
    assertThat(cut.remarks().isComplete()).isEqualTo(isComplete);
    assertThat(isComplete ? cut.remarks().notices() : cut.remarks().warnings()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2028-03-03T06:00:00Z", "2029-03-03T06:00:00Z"})
  void aRangeThatEndsNowMeetsAsMuchTimeAcrossALeapDay(Instant now) {
    TimeRange cut = cut(ZoneOffset.UTC, now, Hit.PAGEVIEW, "120h", "previous-year").range();

    assertThat(Duration.between(cut.start(), cut.end()).toMinutes()).isEqualTo(120 * 60);
  }

  @Test
  void todayMeetsAsMuchElapsedTimeInAnyZone() {
    var random = new Random(1);
    List<String> zones = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    for (int i = 0; i < 5_000; i++) {
      ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
      Instant now = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(365 * 86_400));
      Instant midnight = now.atZone(zone).toLocalDate().atStartOfDay(zone).toInstant();
      TimeRange cut = cut(zone, now, Hit.PAGEVIEW, "today", "previous-period").range();

      Instant asMuch = cut.start().plus(Duration.between(midnight, now));
      assertThat(cut.end())
          .as("%s in %s", now, zone)
          .isEqualTo(asMuch.isBefore(midnight) ? asMuch : midnight);
    }
  }

  private static ComparisonCut cut(
      ZoneId zone, Instant now, String event, String time, String compare) {
    AnalyticsRules rules = AnalyticsRules.initial(zone);
    AnalyticsQuery request =
        AnalyticsQuery.of(1, now, "ticket").event(event).time(time).compare(compare).build();
    ResolvedQuery query = new QueryResolver(rules, FilterRules.DEFAULT).resolve(request);
    return ComparisonCut.of(query, requireNonNull(query.comparedRange()), rules);
  }
}
