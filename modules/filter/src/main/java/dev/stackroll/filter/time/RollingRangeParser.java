package dev.stackroll.filter.time;

import static dev.stackroll.filter.time.CalendarUnit.DAY;

import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** Reads a range that is written as a length next to the present, such as {@code last 24 hours}. */
final class RollingRangeParser {
  private static final String COUNT_AND_UNIT =
      "(?:-|\\s+)(\\d+)(?:-|\\s*)(" + CalendarUnit.WORD_REGEX + ")s?";

  private static final List<TimeSpelling<TimeRange>> SPELLINGS =
      List.of(
          TimeSpelling.of(
              "(?:last|past|previous)" + COUNT_AND_UNIT,
              (m, now) -> endingNow(m.group(1), CalendarUnit.ofWord(m.group(2)), now)),
          TimeSpelling.of(
              "past(?:-|\\s+)(" + CalendarUnit.WORD_REGEX + ")",
              (m, now) -> endingNow("1", CalendarUnit.ofWord(m.group(1)), now)),
          TimeSpelling.of(
              "next" + COUNT_AND_UNIT,
              (m, now) -> startingNow(m.group(1), CalendarUnit.ofWord(m.group(2)), now)),
          // A capital M means months in date math, so it is not taken for minutes.
          TimeSpelling.of(
              "(\\d+)([hs]|(?-i:m))",
              (m, now) ->
                  endingNow(m.group(1), CalendarUnit.ofSymbol(Text.lower(m.group(2))), now)),
          TimeSpelling.of("(\\d+)d", (m, now) -> daysThroughToday(m.group(1), now)));

  private RollingRangeParser() {}

  /** Gives nothing, or throws, in the same cases as {@link CalendarPeriodParser#read}. */
  static Optional<TimeRange> read(String text, ZonedDateTime now) {
    return TimeSpelling.read(SPELLINGS, text, now);
  }

  private static TimeRange endingNow(String count, CalendarUnit unit, ZonedDateTime now) {
    return new TimeRange(
        unit.add(now, -positive(count)).toInstant(), CalendarPeriod.moment(now).end());
  }

  private static TimeRange startingNow(String count, CalendarUnit unit, ZonedDateTime now) {
    return new TimeRange(now.toInstant(), unit.add(now, positive(count)).toInstant());
  }

  private static TimeRange daysThroughToday(String count, ZonedDateTime now) {
    CalendarPeriod today = CalendarPeriod.around(now, DAY);
    return new TimeRange(today.plus(1L - positive(count), DAY).start(), today.end());
  }

  private static int positive(String digits) {
    int count = Integer.parseInt(digits);
    if (count == 0) {
      throw new DateTimeException("A length must be at least 1");
    }
    return count;
  }
}
