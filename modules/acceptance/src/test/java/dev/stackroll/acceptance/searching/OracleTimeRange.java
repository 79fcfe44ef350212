package dev.stackroll.acceptance.searching;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;

/** A time as docs/reference/time.md spells it, and the moments it covers, without {@code end}. */
record OracleTimeRange(String text, Instant start, Instant end) {
  static final OracleTimeRange ALL = new OracleTimeRange("", Instant.MIN, Instant.MAX);

  private static final Instant AFTER_NOW = GeneratedProject.NOW.plusMillis(1);

  static OracleTimeRange days(String text, String first, String last, ZoneId zone) {
    return new OracleTimeRange(
        text,
        LocalDate.parse(first).atStartOfDay(zone).toInstant(),
        LocalDate.parse(last).plusDays(1).atStartOfDay(zone).toInstant());
  }

  static OracleTimeRange days(String first, String last, ZoneId zone) {
    return days(first.equals(last) ? first : first + ".." + last, first, last, zone);
  }

  static OracleTimeRange untilNow(String text, Instant start) {
    return new OracleTimeRange(text, start, AFTER_NOW);
  }

  /** A period that holds the moment, from its millisecond to its month. */
  static OracleTimeRange periodAround(Instant moment, SeededChoices dice) {
    LocalDate day = LocalDate.ofInstant(moment, GeneratedProject.ZONE);
    YearMonth month = YearMonth.from(day);
    Instant second = moment.truncatedTo(SECONDS);
    Instant hour = moment.truncatedTo(HOURS);
    long daysAgo =
        DAYS.between(day, LocalDate.ofInstant(GeneratedProject.NOW, GeneratedProject.ZONE));
    String date = day.toString();
    return dice.pick(
        List.of(
            new OracleTimeRange(Long.toString(moment.toEpochMilli()), moment, moment.plusMillis(1)),
            new OracleTimeRange(
                DateTimeFormatter.ISO_INSTANT.format(second), second, second.plusSeconds(1)),
            new OracleTimeRange(hour.toString().substring(0, 13) + "Z", hour, hour.plus(1, HOURS)),
            days(date, date, GeneratedProject.ZONE),
            days("now%+dd/d".formatted(-daysAgo), date, date, GeneratedProject.ZONE),
            days(
                month.toString(),
                month + "-01",
                month.atEndOfMonth().toString(),
                GeneratedProject.ZONE)));
  }

  /** From within one event's hour to within another's, so that both ends cut through rows. */
  static OracleTimeRange cutting(List<OracleFacts> events, SeededChoices dice) {
    List<Instant> ends =
        Stream.generate(() -> dice.pick(events).instant("date").plusMillis(dice.below(3) - 1))
            .distinct()
            .limit(2)
            .sorted()
            .toList();
    return new OracleTimeRange(
        "[%d TO %d}".formatted(ends.get(0).toEpochMilli(), ends.get(1).toEpochMilli()),
        ends.get(0),
        ends.get(1));
  }

  /** A value of the parameter {@code time}, with its ends on or next to the dates of events. */
  static OracleTimeRange random(List<OracleFacts> events, SeededChoices dice) {
    OracleTimeRange a = periodAround(dice.pick(events).instant("date"), dice);
    OracleTimeRange b = periodAround(dice.pick(events).instant("date"), dice);
    OracleTimeRange early = a.start.isBefore(b.start) ? a : b;
    OracleTimeRange late = a.start.isBefore(b.start) ? b : a;
    if (!early.end.isBefore(late.start)) {
      return early;
    }
    int days = 1 + dice.below(70);
    var now = GeneratedProject.NOW.atZone(GeneratedProject.ZONE);
    return dice.pick(
        List.of(
            new OracleTimeRange(
                "[%s TO %s]".formatted(early.text, late.text), early.start, late.end),
            new OracleTimeRange(
                "{%s TO %s}".formatted(early.text, late.text),
                /* start= */ early.end,
                /* end= */ late.start),
            new OracleTimeRange(
                "[%s TO %s}".formatted(early.text, late.text), early.start, late.start),
            new OracleTimeRange("<" + late.text, Instant.MIN, late.start),
            untilNow(">=" + early.text, early.start),
            untilNow(days + "d", now.truncatedTo(DAYS).minusDays(days - 1L).toInstant()),
            days("last month", "2026-03-01", "2026-03-31", GeneratedProject.ZONE)));
  }

  boolean endsNow() {
    return end.equals(AFTER_NOW);
  }

  boolean contains(Instant moment) {
    return !moment.isBefore(start) && moment.isBefore(end);
  }
}
