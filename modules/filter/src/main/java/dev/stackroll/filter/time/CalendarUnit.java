package dev.stackroll.filter.time;

import static java.time.temporal.TemporalAdjusters.previousOrSame;

import dev.stackroll.model.Text;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Locale;

/** The units of the time language, shortest first. Days and longer follow the zone's clock. */
enum CalendarUnit {
  MILLISECOND(ChronoUnit.MILLIS),
  SECOND(ChronoUnit.SECONDS),
  MINUTE(ChronoUnit.MINUTES),
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS),
  QUARTER(IsoFields.QUARTER_YEARS),
  YEAR(ChronoUnit.YEARS);

  static final String WORD_REGEX = "second|minute|hour|day|week|month|quarter|year";

  static final String SYMBOL_REGEX = "[yMwdhHms]";

  @SuppressWarnings("ImmutableEnumChecker") // Every unit of java.time is immutable.
  private final TemporalUnit temporalUnit;

  CalendarUnit(TemporalUnit temporalUnit) {
    this.temporalUnit = temporalUnit;
  }

  static CalendarUnit ofWord(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  static CalendarUnit ofSymbol(String symbol) {
    return switch (symbol) {
      case "y" -> YEAR;
      case "M" -> MONTH;
      case "w" -> WEEK;
      case "d" -> DAY;
      case "h", "H" -> HOUR;
      case "m" -> MINUTE;
      case "s" -> SECOND;
      default -> throw new IllegalArgumentException("No unit is written " + Text.quoted(symbol));
    };
  }

  boolean isDayOrLonger() {
    return compareTo(DAY) >= 0;
  }

  /** Tells whether a step of this unit leads from one start of {@code other} to another. */
  boolean isMultipleOf(CalendarUnit other) {
    return other == WEEK ? this == WEEK : compareTo(other) >= 0;
  }

  Duration usualLength() {
    return temporalUnit.getDuration();
  }

  ZonedDateTime add(ZonedDateTime time, long count) {
    return time.plus(count, temporalUnit);
  }

  ZonedDateTime startOf(ZonedDateTime time) {
    if (!isDayOrLonger()) {
      // The offset tells apart the two hours that share a name when clocks go back.
      return time.toOffsetDateTime().truncatedTo(temporalUnit).atZoneSameInstant(time.getZone());
    }
    return firstDay(time.toLocalDate()).atStartOfDay(time.getZone());
  }

  private LocalDate firstDay(LocalDate date) {
    return switch (this) {
      case WEEK -> date.with(previousOrSame(DayOfWeek.MONDAY));
      case MONTH -> date.withDayOfMonth(1);
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      case YEAR -> date.withDayOfYear(1);
      case MILLISECOND, SECOND, MINUTE, HOUR, DAY -> date;
    };
  }
}
