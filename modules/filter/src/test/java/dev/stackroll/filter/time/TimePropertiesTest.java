package dev.stackroll.filter.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.filter.Seeded;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimePropertiesTest {
  /** Clocks that change at night, at midnight in each direction, by half an hour, and never. */
  private static final List<ZoneId> ZONES =
      Stream.of(
              "Europe/Berlin",
              "America/Santiago",
              "America/Havana",
              "Australia/Lord_Howe",
              "Asia/Kathmandu")
          .map(ZoneId::of)
          .toList();

  private final Seeded random = new Seeded(11);

  @Test
  void theLastThisAndNextPeriodFitTogetherAroundNow() {
    for (int i = 0; i < 5_000; i++) {
      ZoneId zone = random.pick(ZONES);
      Instant now = nearAClockChange(zone);
      String unit = random.oneOf("minute", "hour", "day", "week", "month", "quarter", "year");
      TimeRange current = TimeParser.range("this " + unit, now, zone);
      String context = "%s at %s in %s".formatted(unit, now, zone);
      assertThat(current.contains(now)).as(context).isTrue();
      assertThat(TimeParser.range("last " + unit, now, zone).end())
          .as(context)
          .isEqualTo(current.start());
      assertThat(TimeParser.range("next " + unit, now, zone).start())
          .as(context)
          .isEqualTo(current.end());
    }
  }

  @Test
  void calendarDaysHoldExactlyTheInstantsOfTheirDates() {
    for (int i = 0; i < 5_000; i++) {
      ZoneId zone = random.pick(ZONES);
      Instant now = nearAClockChange(zone);
      int days = 1 + random.below(4);
      LocalDate today = LocalDate.ofInstant(now, zone);
      LocalDate first = today.minusDays(days - 1L);
      TimeRange range = TimeParser.range(days + "d", now, zone);
      assertThat(
              Stream.of(
                      range.start().minusMillis(1),
                      range.start(),
                      range.end().minusMillis(1),
                      range.end())
                  .map(instant -> LocalDate.ofInstant(instant, zone)))
          .containsExactly(first.minusDays(1), first, today, today.plusDays(1));
      assertThat(TimeParser.range(first + ".." + today, now, zone)).isEqualTo(range);
    }
  }

  @Test
  void aPrintedRangeParsesBackToItself() {
    for (int i = 0; i < 2_000; i++) {
      ZoneId zone = random.pick(ZONES);
      Instant start = nearAClockChange(zone);
      Instant end = start.plusMillis(random.below(100_000) * (random.coin() ? 1L : 1000L));
      String text = random.coin() ? "%s..%s" : "[%s TO %s}";
      assertThat(TimeParser.range(text.formatted(print(start), print(end)), start, zone))
          .isEqualTo(new TimeRange(start, end));
    }
  }

  @Test
  void damagedTextGivesAStorableRangeOrAProblem() {
    List<String> samples =
        List.of(
            "last 24 hours",
            "next 999999999 years",
            "2147483647d",
            "first|[now-1d/d TO now+999997000y/y}",
            "today-7..today-1",
            ">=2026-03-15T10:30:00.123+02:00",
            "<9223372036854775807",
            "0000-01-01||-1M/w",
            "jan-mar",
            "5 days ago TO *",
            "2026-03",
            "this quarter");
    int refused = 0;
    for (int i = 0; i < 40_000; i++) {
      String text = random.mutant(samples, "0123456789999 -+/|.:*[]{}<>=TZdMyſİ٣\0");
      ZoneId zone = random.pick(ZONES);
      try {
        TimeRange range = TimeParser.range(text, nearAClockChange(zone).plusNanos(1), zone);
        assertThat(List.of(range.start(), range.end()))
            .as(text)
            .allMatch(instant -> instant.equals(Instant.ofEpochMilli(instant.toEpochMilli())))
            .allMatch(
                instant -> TimeRange.ALL.contains(instant) || instant.equals(TimeRange.LATEST));
      } catch (Problem problem) {
        refused++;
        assertThat(problem.code()).isEqualTo(Problem.Code.INVALID_TIME);
        assertThat(problem.position()).as(text).isBetween(0, text.length());
      }
    }
    assertThat(refused).isBetween(1_000, 39_000);
  }

  private String print(Instant instant) {
    return random.coin()
        ? Long.toString(instant.toEpochMilli())
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atZone(random.pick(ZONES)));
  }

  private Instant nearAClockChange(ZoneId zone) {
    Instant day = Instant.parse("2020-01-01T00:00:00Z").plusSeconds(random.below(3000) * 86_400L);
    var change = zone.getRules().nextTransition(day);
    int reachInSeconds = random.coin() ? 7_200 : 200_000;
    return (change == null ? day : change.getInstant())
        .plusSeconds((long) random.below(2 * reachInSeconds) - reachInSeconds);
  }
}
