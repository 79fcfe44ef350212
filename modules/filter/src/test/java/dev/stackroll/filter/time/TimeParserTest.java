package dev.stackroll.filter.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeParserTest {
  private static final ZoneOffset ZONE = ZoneOffset.ofHours(-5);

  /** A Wednesday, 10:30 in {@link #ZONE}, with digits below the millisecond. */
  private static final Instant NOW = Instant.parse("2026-03-18T15:30:00.000999Z");

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Today,                            2026-03-18,              2026-03-19
          yesterday,                        2026-03-17,              2026-03-18
          tomorrow,                         2026-03-19,              2026-03-20
          today-7,                          2026-03-11,              2026-03-12
          this hour,                        2026-03-18T10:00,        2026-03-18T11:00
          this week,                        2026-03-16,              2026-03-23
          last week,                        2026-03-09,              2026-03-16
          this-month,                       2026-03-01,              2026-04-01
          LAST MONTH,                       2026-02-01,              2026-03-01
          next month,                       2026-04-01,              2026-05-01
          previous quarter,                 2025-10-01,              2026-01-01
          last-year,                        2025-01-01,              2026-01-01
          may,                              2026-05-01,              2026-06-01
          Sep,                              2026-09-01,              2026-10-01
          last february,                    2026-02-01,              2026-03-01
          last march,                       2025-03-01,              2025-04-01
          last june,                        2025-06-01,              2025-07-01
          next mar,                         2027-03-01,              2027-04-01
          next april,                       2026-04-01,              2026-05-01
          2024,                             2024-01-01,              2025-01-01
          2024-02,                          2024-02-01,              2024-03-01
          03-15,                            2026-03-15,              2026-03-16
          2026-03-15,                       2026-03-15,              2026-03-16
          2026-03-15T10,                    2026-03-15T10:00,        2026-03-15T11:00
          2026-03-15 10:30,                 2026-03-15T10:30,        2026-03-15T10:31
          2026-03-15T10:30:00Z,             2026-03-15T05:30,        2026-03-15T05:30:01
          2026-03-15T10+05:30,              2026-03-14T23:30,        2026-03-15T00:30
          2026-03-15T10:30-0100,            2026-03-15T06:30,        2026-03-15T06:31
          2026-03-15T10:30 02:00,           2026-03-15T03:30,        2026-03-15T03:31
          2026-03-15T10:30:00.3457274,      2026-03-15T10:30:00.345, 2026-03-15T10:30:00.346
          1700000000000,                    2023-11-14T17:13:20,     2023-11-14T17:13:20.001
          now,                              2026-03-18T10:30,        2026-03-18T10:30:00.001
          now-1M+1m,                        2026-02-18T10:31,        2026-02-18T10:31:00.001
          5 days ago,                       2026-03-13T10:30,        2026-03-13T10:30:00.001
          an hour from now,                 2026-03-18T11:30,        2026-03-18T11:30:00.001
          now-1d/d,                         2026-03-17,              2026-03-18
          now/M-1M,                         2026-02-01,              2026-03-01
          now/d+9h,                         2026-03-18T09:00,        2026-03-19T09:00
          now/d+9h/h,                       2026-03-18T09:00,        2026-03-18T10:00
          2026-01-31||+1M/d,                2026-02-28,              2026-03-01
          2026-03-15T01:00:00Z||/d,         2026-03-14,              2026-03-15
          """)
  void aPeriodIsTheSpanItNames(String text, String start, String end) {
    assertThat(TimeParser.period(text, NOW, ZONE)).isEqualTo(local(start, end));
    boolean isMoment = local(start, end).start().plusMillis(1).equals(local(start, end).end());
    String range = isMoment ? "[%1$s TO %1$s]".formatted(text) : text;
    assertThat(TimeParser.range(range, NOW, ZONE)).isEqualTo(local(start, end));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          last 24 hours,                    2026-03-17T10:30,        2026-03-18T10:30:00.001
          past 1 month,                     2026-02-18T10:30,        2026-03-18T10:30:00.001
          past week,                        2026-03-11T10:30,        2026-03-18T10:30:00.001
          last-7-days,                      2026-03-11T10:30,        2026-03-18T10:30:00.001
          12h,                              2026-03-17T22:30,        2026-03-18T10:30:00.001
          30m,                              2026-03-18T10:00,        2026-03-18T10:30:00.001
          next 2 days,                      2026-03-18T10:30,        2026-03-20T10:30
          1d,                               2026-03-18,              2026-03-19
          30d,                              2026-02-17,              2026-03-19
          first|yesterday,                  2026-03-17,              2026-03-18
          today-7..today-1,                 2026-03-11,              2026-03-18
          2026-02-01..2026-02-28,           2026-02-01,              2026-03-01
          2026-03-15T10:00:00..2026-03-15T11:00:00,     2026-03-15T10:00, 2026-03-15T11:00
          2026-03-15T10:00:00..2026-03-15T10:00:00,     2026-03-15T10:00, 2026-03-15T10:00
          [2026-03-15T10:00:00 TO 2026-03-15T11:00:00], 2026-03-15T10:00, 2026-03-15T11:00:01
          [2026-03-15T10:00:00 TO 2026-03-15T11:00:00}, 2026-03-15T10:00, 2026-03-15T11:00
          today..now,                       2026-03-18,              2026-03-18T10:30:00.001
          [now-7d TO now],                  2026-03-11T10:30,        2026-03-18T10:30:00.001
          [now-1d/d TO now-1d/d],           2026-03-17,              2026-03-18
          {jan to mar},                     2026-02-01,              2026-03-01
          {2024 TO *},                      2025-01-01,              2026-03-18T10:30:00.001
          5 days ago TO yesterday,          2026-03-13T10:30,        2026-03-18
          2024-2025,                        2024-01-01,              2026-01-01
          2025 - today,                     2025-01-01,              2026-03-19
          2026-03-01-2026-03-15,            2026-03-01,              2026-03-16
          2026-03-01T10:00-2026-03-02T10:00, 2026-03-01T10:00,       2026-03-02T10:01
          now-7d-now,                       2026-03-11T10:30,        2026-03-18T10:30:00.001
          >yesterday,                       2026-03-18,              2026-03-18T10:30:00.001
          >= yesterday,                     2026-03-17,              2026-03-18T10:30:00.001
          <yesterday,                       ,                        2026-03-17
          <=yesterday,                      ,                        2026-03-18
          [* TO *],                         ,                        2026-03-18T10:30:00.001
          """)
  void aRangeCoversWhatItSays(String text, String start, String end) {
    assertThat(TimeParser.range(text, NOW, ZONE)).isEqualTo(local(start, end));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Europe/Berlin,    2026-03-29T12:00Z, today,            2026-03-28T23:00Z, 2026-03-29T22:00Z
          Europe/Berlin,    2026-10-25T12:00Z, today,            2026-10-24T22:00Z, 2026-10-25T23:00Z
          Europe/Berlin,    2026-03-29T12:00Z, 24h,              2026-03-28T12:00Z, 2026-03-29T12:00:00.001Z
          Europe/Berlin,    2026-03-29T12:00Z, last 1 day,       2026-03-28T13:00Z, 2026-03-29T12:00:00.001Z
          Europe/Berlin,    2026-10-25T01:30Z, this hour,        2026-10-25T01:00Z, 2026-10-25T02:00Z
          Europe/Berlin,    2026-10-25T01:30Z, last hour,        2026-10-25T00:00Z, 2026-10-25T01:00Z
          Europe/Berlin,    2026-12-01T00:00Z, 2026-10-25T02:30, 2026-10-25T00:30Z, 2026-10-25T00:31Z
          Europe/Berlin,    2026-12-01T00:00Z, 2026-03-29T02:30, 2026-03-29T01:30Z, 2026-03-29T01:31Z
          America/Santiago, 2026-09-06T15:00Z, today,            2026-09-06T04:00Z, 2026-09-07T03:00Z
          America/Santiago, 2026-09-06T15:00Z, now/d-1d,         2026-09-05T04:00Z, 2026-09-06T04:00Z
          America/Santiago, 2026-09-06T15:00Z, 2d,               2026-09-05T04:00Z, 2026-09-07T03:00Z
          America/Santiago, 2026-09-06T15:00Z, tomorrow,         2026-09-07T03:00Z, 2026-09-08T03:00Z
          Asia/Kathmandu,   2026-03-18T12:00Z, now/h,            2026-03-18T11:15Z, 2026-03-18T12:15Z
          """)
  void periodsFollowTheZonesClock(
      ZoneId zone, OffsetDateTime now, String text, OffsetDateTime start, OffsetDateTime end) {
    assertThat(TimeParser.range(text, now.toInstant(), zone))
        .isEqualTo(new TimeRange(start.toInstant(), end.toInstant()));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          soon,                           0,  cannot be read
          30M,                            0,  cannot be read
          1700000000,                     0,  cannot be read
          03-15-2026,                     0,  cannot be read
          march-2026,                     0,  cannot be read
          today..,                        7,  cannot be read
          last|[today TO never],          15, cannot be read
          [today TO now,                  0,  both brackets
          2026-02-30,                     0,  not a possible time
          2026-13-01,                     0,  not a possible time
          02-29,                          0,  not a possible time
          >2026-03-15T25,                 1,  not a possible time
          0d,                             0,  not a possible time
          now-2000000000y,                0,  not a possible time
          last 99999999999999999999 days, 0,  not a possible time
          today..yesterday,               7,  ends before it starts
          {today TO today},               10, ends before it starts
          >=tomorrow,                     2,  starts in the future
          """)
  void anErrorPointsAtItsCause(String text, int position, String message) {
    assertThatThrownBy(() -> TimeParser.range(text, NOW, ZONE))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> {
              assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_TIME);
              assertThat(problem.position()).isEqualTo(position);
            });
  }

  @Test
  void aBlankRangeIsAllTime() {
    assertThat(TimeParser.range(" ", NOW, ZONE)).isEqualTo(TimeRange.ALL);
    assertThat(TimeParser.range("last|", NOW, ZONE)).isEqualTo(TimeRange.ALL);
  }

  @Test
  void resultsAreClampedToWhatCanBeStored() {
    assertThat(TimeParser.range("[now-9000y TO now+9000y]", NOW, ZONE)).isEqualTo(TimeRange.ALL);
    assertThat(TimeParser.range("<now-9000y", NOW, ZONE).end()).isEqualTo(TimeRange.EARLIEST);
    assertThat(TimeParser.period("9999", NOW, ZONE).end()).isEqualTo(TimeRange.LATEST);
  }

  @ParameterizedTest
  @CsvSource({"now-7d", "NOW", "5 days ago", "an hour from now"})
  void aMomentCountedFromNowIsAPeriodButNoRange(String text) {
    TimeRange period = TimeParser.period(text, NOW, ZONE);
    assertThat(period.end()).isEqualTo(period.start().plusMillis(1));
    assertThatThrownBy(() -> TimeParser.range(text, NOW, ZONE))
        .hasMessageContainingAll("one millisecond", "[now-7d TO now]");
  }

  @Test
  void tooLongATextNamesTheLimit() {
    assertThatThrownBy(() -> TimeParser.range("now" + "+1d".repeat(10_000), NOW, ZONE))
        .hasMessageContaining("limit of 256 characters");
  }

  @Test
  void thePrefixPicksAField() {
    assertThat(TimeParameter.split("First|30d")).isEqualTo(new TimeParameter("first", "30d"));
    assertThat(TimeParameter.split("last|last week"))
        .isEqualTo(new TimeParameter("last", "last week"));
    assertThat(TimeParameter.split("last week")).isEqualTo(new TimeParameter(null, "last week"));
  }

  private static TimeRange local(String start, String end) {
    return new TimeRange(start == null ? TimeRange.EARLIEST : local(start), local(end));
  }

  private static Instant local(String text) {
    return LocalDateTime.parse(text.contains("T") ? text : text + "T00:00").toInstant(ZONE);
  }
}
