package dev.stackroll.filter.time;

import static dev.stackroll.filter.time.CalendarUnit.DAY;
import static dev.stackroll.filter.time.CalendarUnit.HOUR;
import static dev.stackroll.filter.time.CalendarUnit.MILLISECOND;
import static dev.stackroll.filter.time.CalendarUnit.MINUTE;
import static dev.stackroll.filter.time.CalendarUnit.MONTH;
import static dev.stackroll.filter.time.CalendarUnit.SECOND;
import static dev.stackroll.filter.time.CalendarUnit.YEAR;
import static java.util.stream.Collectors.joining;

import dev.stackroll.model.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one period in any of its spellings: a bound of a range, or a date value in a filter. */
final class CalendarPeriodParser {
  private static final String MONTH_REGEX =
      Arrays.stream(Month.values())
          .map(month -> month.name() + "|" + month.name().substring(0, 3))
          .collect(joining("|"));
  private static final DateTimeFormatter MONTH_NAME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[MMMM][MMM]")
          .toFormatter(Locale.ENGLISH);

  private static final String DATE = "(\\d{4}-\\d\\d-\\d\\d)";
  private static final String TIME = "(\\d\\d)(:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?)?";

  /** The space is a plus sign that URL decoding has replaced. */
  private static final String OFFSET = "(Z|[-+]\\d\\d(?::?\\d\\d)?| \\d\\d:\\d\\d)?";

  /** Fewer digits would be a date in early 1970: far more likely seconds, or 20260315. */
  private static final String EPOCH_MILLISECONDS = "0|\\d{11,}";

  /** Letter case matters in a step, since {@code m} is minutes and {@code M} is months. */
  private static final Pattern DATE_MATH_STEP =
      Pattern.compile("(?:([-+]\\d+)|/)(" + CalendarUnit.SYMBOL_REGEX + ")");

  private static final Pattern DATE_MATH =
      Pattern.compile("(?:(?i:now)|([^|]+)\\|\\|)((?:" + DATE_MATH_STEP.pattern() + ")*)");

  private static final List<TimeSpelling<CalendarPeriod>> SPELLINGS =
      List.of(
          TimeSpelling.of("today([-+]\\d+)?", (m, now) -> day(now, m.group(1))),
          TimeSpelling.of("yesterday", (m, now) -> day(now, "-1")),
          TimeSpelling.of("tomorrow", (m, now) -> day(now, "+1")),
          TimeSpelling.of(
              "(this|last|previous|next)(?:-|\\s+)(" + CalendarUnit.WORD_REGEX + ")",
              CalendarPeriodParser::calendarPeriod),
          TimeSpelling.of(
              "(?:(this|last|past|previous|next)(?:-|\\s+))?(" + MONTH_REGEX + ")",
              CalendarPeriodParser::namedMonth),
          TimeSpelling.of(
              "(an?|\\d+)\\s+(" + CalendarUnit.WORD_REGEX + ")s?\\s+(?:(ago)|from\\s+now)",
              CalendarPeriodParser::distanceFromNow),
          TimeSpelling.of("\\d{4}", (m, now) -> date(m.group() + "-01-01", YEAR, now)),
          TimeSpelling.of("\\d{4}-\\d\\d", (m, now) -> date(m.group() + "-01", MONTH, now)),
          TimeSpelling.of(DATE, (m, now) -> date(m.group(), DAY, now)),
          TimeSpelling.of(
              "\\d\\d-\\d\\d", (m, now) -> date(now.getYear() + "-" + m.group(), DAY, now)),
          TimeSpelling.of(DATE + "[T ]" + TIME + OFFSET, CalendarPeriodParser::dateAndTime),
          TimeSpelling.of(EPOCH_MILLISECONDS, CalendarPeriodParser::epochMilliseconds));

  private CalendarPeriodParser() {}

  /**
   * Gives nothing if the text is not shaped like a period. If it is, but names no real time, the
   * exception of {@code java.time} or of the number's parser passes through.
   */
  static Optional<CalendarPeriod> read(String text, ZonedDateTime now) {
    Matcher math = DATE_MATH.matcher(text);
    if (!math.matches()) {
      return TimeSpelling.read(SPELLINGS, text, now);
    }
    Optional<Instant> anchor =
        math.group(1) == null
            ? Optional.of(now.toInstant())
            : TimeSpelling.read(SPELLINGS, math.group(1), now).map(CalendarPeriod::start);
    return anchor.map(instant -> applySteps(instant.atZone(now.getZone()), math.group(2)));
  }

  private static CalendarPeriod applySteps(ZonedDateTime anchor, String steps) {
    CalendarPeriod period = CalendarPeriod.moment(anchor);
    Matcher step = DATE_MATH_STEP.matcher(steps);
    while (step.find()) {
      CalendarUnit unit = CalendarUnit.ofSymbol(step.group(2));
      period =
          step.group(1) == null
              ? CalendarPeriod.around(period.from(), unit)
              : period.plus(Integer.parseInt(step.group(1)), unit);
    }
    return period;
  }

  private static CalendarPeriod day(ZonedDateTime now, @Nullable String shift) {
    return CalendarPeriod.around(now, DAY).plus(shift == null ? 0 : Integer.parseInt(shift), DAY);
  }

  private static CalendarPeriod calendarPeriod(MatchResult match, ZonedDateTime now) {
    CalendarUnit unit = CalendarUnit.ofWord(match.group(2));
    return CalendarPeriod.around(now, unit).plus(direction(match.group(1)), unit);
  }

  private static CalendarPeriod namedMonth(MatchResult match, ZonedDateTime now) {
    int monthsAhead =
        MONTH_NAME.parse(match.group(2), Month::from).getValue() - now.getMonthValue();
    int direction = match.group(1) == null ? 0 : direction(match.group(1));
    // In March, "last march" is a year ago; in April it is this year's.
    int years = Integer.signum(monthsAhead) == direction ? 0 : direction;
    return CalendarPeriod.around(now, MONTH).plus(monthsAhead, MONTH).plus(years, YEAR);
  }

  private static int direction(String word) {
    return switch (Text.lower(word)) {
      case "this" -> 0;
      case "next" -> 1;
      default -> -1;
    };
  }

  private static CalendarPeriod distanceFromNow(MatchResult match, ZonedDateTime now) {
    String amount = match.group(1);
    int count = Character.isDigit(amount.charAt(0)) ? Integer.parseInt(amount) : 1;
    boolean ago = match.group(3) != null;
    return CalendarPeriod.moment(now)
        .plus(ago ? -count : count, CalendarUnit.ofWord(match.group(2)));
  }

  private static CalendarPeriod date(String isoDate, CalendarUnit unit, ZonedDateTime now) {
    return CalendarPeriod.around(LocalDate.parse(isoDate).atStartOfDay(now.getZone()), unit);
  }

  private static CalendarPeriod dateAndTime(MatchResult match, ZonedDateTime now) {
    String afterHour = match.group(3);
    LocalTime time = LocalTime.parse(match.group(2) + (afterHour == null ? ":00" : afterHour));
    String offset = match.group(6);
    ZoneId zone =
        offset == null
            ? now.getZone()
            : ZoneOffset.of(offset.replace(' ', '+').toUpperCase(Locale.ROOT));
    return CalendarPeriod.around(
        ZonedDateTime.of(LocalDate.parse(match.group(1)), time, zone), precision(match));
  }

  private static CalendarUnit precision(MatchResult dateAndTime) {
    if (dateAndTime.group(5) != null) {
      return MILLISECOND;
    }
    if (dateAndTime.group(4) != null) {
      return SECOND;
    }
    return dateAndTime.group(3) != null ? MINUTE : HOUR;
  }

  private static CalendarPeriod epochMilliseconds(MatchResult match, ZonedDateTime now) {
    return CalendarPeriod.moment(
        Instant.ofEpochMilli(Long.parseLong(match.group())).atZone(now.getZone()));
  }
}
