package dev.stackroll.server.reads;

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

/** A time as docs/time.md spells it, and the moments it covers, without {@code end}. */
record Span(String text, Instant start, Instant end) {
  static final Span ALL = new Span("", Instant.MIN, Instant.MAX);

  private static final Instant AFTER_NOW = World.NOW.plusMillis(1);

  static Span days(String text, String first, String last, ZoneId zone) {
    return new Span(
        text,
        LocalDate.parse(first).atStartOfDay(zone).toInstant(),
        LocalDate.parse(last).plusDays(1).atStartOfDay(zone).toInstant());
  }

  static Span days(String first, String last, ZoneId zone) {
    return days(first.equals(last) ? first : first + ".." + last, first, last, zone);
  }

  static Span untilNow(String text, Instant start) {
    return new Span(text, start, AFTER_NOW);
  }

  /** A period that holds the moment, from its millisecond to its month. */
  static Span periodAround(Instant moment, Dice dice) {
    LocalDate day = LocalDate.ofInstant(moment, World.ZONE);
    YearMonth month = YearMonth.from(day);
    Instant second = moment.truncatedTo(SECONDS);
    Instant hour = moment.truncatedTo(HOURS);
    long daysAgo = DAYS.between(day, LocalDate.ofInstant(World.NOW, World.ZONE));
    String date = day.toString();
    return dice.pick(
        List.of(
            new Span(Long.toString(moment.toEpochMilli()), moment, moment.plusMillis(1)),
            new Span(DateTimeFormatter.ISO_INSTANT.format(second), second, second.plusSeconds(1)),
            new Span(hour.toString().substring(0, 13) + "Z", hour, hour.plus(1, HOURS)),
            days(date, date, World.ZONE),
            days("now%+dd/d".formatted(-daysAgo), date, date, World.ZONE),
            days(month.toString(), month + "-01", month.atEndOfMonth().toString(), World.ZONE)));
  }

  /** From within one event's hour to within another's, so that both ends cut through rows. */
  static Span cutting(List<Facts> events, Dice dice) {
    List<Instant> ends =
        Stream.generate(() -> dice.pick(events).instant("date").plusMillis(dice.below(3) - 1))
            .distinct()
            .limit(2)
            .sorted()
            .toList();
    return new Span(
        "[%d TO %d}".formatted(ends.get(0).toEpochMilli(), ends.get(1).toEpochMilli()),
        ends.get(0),
        ends.get(1));
  }

  /** A value of the parameter {@code time}, with its ends on or next to the dates of events. */
  static Span random(List<Facts> events, Dice dice) {
    Span a = periodAround(dice.pick(events).instant("date"), dice);
    Span b = periodAround(dice.pick(events).instant("date"), dice);
    Span early = a.start.isBefore(b.start) ? a : b;
    Span late = a.start.isBefore(b.start) ? b : a;
    if (!early.end.isBefore(late.start)) {
      return early;
    }
    int days = 1 + dice.below(70);
    var now = World.NOW.atZone(World.ZONE);
    return dice.pick(
        List.of(
            new Span("[%s TO %s]".formatted(early.text, late.text), early.start, late.end),
            new Span(
                "{%s TO %s}".formatted(early.text, late.text),
                /* start= */ early.end,
                /* end= */ late.start),
            new Span("[%s TO %s}".formatted(early.text, late.text), early.start, late.start),
            new Span("<" + late.text, Instant.MIN, late.start),
            untilNow(">=" + early.text, early.start),
            untilNow(days + "d", now.truncatedTo(DAYS).minusDays(days - 1L).toInstant()),
            days("last month", "2026-03-01", "2026-03-31", World.ZONE)));
  }

  boolean endsNow() {
    return end.equals(AFTER_NOW);
  }

  boolean contains(Instant moment) {
    return !moment.isBefore(start) && moment.isBefore(end);
  }
}
