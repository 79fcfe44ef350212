package dev.stackroll.filter.time;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the time language. Results are whole milliseconds within {@link TimeRange#ALL}, and every
 * failure is a {@link Problem} with {@code INVALID_TIME} and a position.
 */
public final class TimeParser {
  /** No useful range comes near this length. It bounds the search for where two bounds meet. */
  private static final int MAX_LENGTH = 256;

  private static final String OPEN_END = "*";
  private static final Pattern SEPARATOR = Pattern.compile("\\.\\.|\\s(?i:TO)\\s");
  private static final Pattern YEAR = Pattern.compile("\\d{4}");

  private static final Pattern FROM_NOW = Pattern.compile("now|ago", Pattern.CASE_INSENSITIVE);

  private static final String PERIOD_EXAMPLES =
      "2026-03-15, 2026-03-15T10:30:00Z, today, now-1h or epoch milliseconds";
  private static final String RANGE_EXAMPLES =
      "last 24 hours, 30d, this month, 2026-03-15 or [now-7d TO now]";

  /** A trimmed part of the user's text, and where it starts. */
  private record Excerpt(String text, int position) {
    static Excerpt of(String text, int position) {
      String rest = CharMatcher.whitespace().trimLeadingFrom(text);
      return new Excerpt(
          CharMatcher.whitespace().trimTrailingFrom(rest),
          position + text.length() - rest.length());
    }

    Excerpt slice(int start, int end) {
      return of(text.substring(start, end), position + start);
    }

    Excerpt from(int start) {
      return slice(start, text.length());
    }

    boolean isOpen() {
      return text.equals(OPEN_END);
    }

    Problem error(String message) {
      return Problem.at(Problem.Code.INVALID_TIME, position, message);
    }
  }

  private record Period(TimeRange span, boolean isWholeDays) {}

  private final ZonedDateTime now;

  private TimeParser(Instant now, ZoneId zone) {
    this.now = now.truncatedTo(ChronoUnit.MILLIS).atZone(zone);
  }

  /** Reads the {@code time} parameter. A {@code first|} or {@code last|} prefix is ignored. */
  public static TimeRange range(String text, Instant now, ZoneId zone) {
    checkLength(text);
    String rest = TimeParameter.split(text).range();
    Excerpt excerpt = Excerpt.of(rest, text.length() - rest.length());
    return excerpt.text().isEmpty()
        ? TimeRange.ALL
        : clamped(new TimeParser(now, zone).readRange(excerpt));
  }

  /** Reads one date value as the span that it names: {@code 2026-03-15} is that whole day. */
  public static TimeRange period(String text, Instant now, ZoneId zone) {
    checkLength(text);
    return clamped(new TimeParser(now, zone).readPeriod(Excerpt.of(text, 0)).span());
  }

  private TimeRange readRange(Excerpt excerpt) {
    String text = excerpt.text();
    Excerpt open = new Excerpt(OPEN_END, excerpt.position());
    if (excerpt.isOpen()) {
      return between(open, true, open, true);
    }
    if (text.startsWith("[") || text.startsWith("{")) {
      return readBracketed(excerpt);
    }
    if (text.startsWith(">") || text.startsWith("<")) {
      boolean included = text.startsWith("=", 1);
      Excerpt bound = excerpt.from(included ? 2 : 1);
      return text.startsWith(">")
          ? between(bound, included, open, true)
          : between(open, true, bound, included);
    }
    Matcher separator = SEPARATOR.matcher(text);
    if (separator.find()) {
      Excerpt upper = excerpt.from(separator.end());
      boolean upperIncluded = !separator.group().equals("..") || isIncludedAfterDots(upper);
      return between(excerpt.slice(0, separator.start()), true, upper, upperIncluded);
    }
    return refuseOverflow(excerpt, whole -> RollingRangeParser.read(whole, now))
        .or(() -> findPeriod(excerpt).map(period -> refuseSingleMoment(excerpt, period.span())))
        .or(() -> findHyphenated(excerpt))
        .orElseThrow(() -> unreadable(excerpt, RANGE_EXAMPLES));
  }

  /** Whoever asks for {@code now-7d} means the time since, and would be told that it was quiet. */
  private static TimeRange refuseSingleMoment(Excerpt excerpt, TimeRange span) {
    if (span.start().plusMillis(1).equals(span.end()) && FROM_NOW.matcher(excerpt.text()).find()) {
      throw excerpt.error(
          "%s is one millisecond, not a range. Write one like [now-7d TO now] or last 7 days"
              .formatted(Text.quoted(excerpt.text())));
    }
    return span;
  }

  private TimeRange readBracketed(Excerpt excerpt) {
    String text = excerpt.text();
    Matcher separator = SEPARATOR.matcher(text);
    if (!(text.endsWith("]") || text.endsWith("}")) || !separator.find()) {
      throw excerpt.error("A range in brackets needs two bounds and both brackets. Write [A TO B]");
    }
    return between(
        excerpt.slice(1, separator.start()),
        text.startsWith("["),
        excerpt.slice(separator.end(), text.length() - 1),
        text.endsWith("]"));
  }

  /** {@code A..B} includes a last date but stops at a last instant, so such ranges fit together. */
  private boolean isIncludedAfterDots(Excerpt upper) {
    return upper.isOpen()
        || upper.text().equalsIgnoreCase("now")
        || readPeriod(upper).isWholeDays();
  }

  /** Dates hold hyphens too, so {@code A-B} is split where both sides can be read. */
  private Optional<TimeRange> findHyphenated(Excerpt excerpt) {
    String text = excerpt.text();
    for (int at = text.indexOf('-'); at >= 0; at = text.indexOf('-', at + 1)) {
      Excerpt lower = excerpt.slice(0, at);
      Excerpt upper = excerpt.from(at + 1);
      // 03-15-2026 and march-2026 are unsupported forms of a date, and must not pass as ranges.
      boolean looksLikeOneDate = isYear(lower) != isYear(upper) && !text.startsWith(" ", at + 1);
      if (!looksLikeOneDate && isBound(lower) && isBound(upper)) {
        return Optional.of(between(lower, true, upper, true));
      }
    }
    return Optional.empty();
  }

  private static boolean isYear(Excerpt excerpt) {
    return YEAR.matcher(excerpt.text()).matches();
  }

  private boolean isBound(Excerpt excerpt) {
    return excerpt.isOpen() || findPeriod(excerpt).isPresent();
  }

  private TimeRange between(
      Excerpt lower, boolean lowerIncluded, Excerpt upper, boolean upperIncluded) {
    TimeRange last = upper.isOpen() ? span(CalendarPeriod.moment(now)) : readPeriod(upper).span();
    Instant end = upperIncluded || upper.isOpen() ? last.end() : last.start();
    if (lower.isOpen()) {
      return new TimeRange(Comparators.min(TimeRange.EARLIEST, end), end);
    }
    TimeRange first = readPeriod(lower).span();
    Instant start = lowerIncluded ? first.start() : first.end();
    // Neighbouring days in the wrong order would otherwise pass as an empty range.
    if (end.isBefore(start) || !first.start().isBefore(last.end())) {
      throw upper.isOpen()
          ? lower.error("The range starts in the future, and an open end means now. Give an end")
          : upper.error("The range ends before it starts. Put the earlier time first");
    }
    return new TimeRange(start, end);
  }

  private Period readPeriod(Excerpt excerpt) {
    return findPeriod(excerpt).orElseThrow(() -> unreadable(excerpt, PERIOD_EXAMPLES));
  }

  private Optional<Period> findPeriod(Excerpt excerpt) {
    return refuseOverflow(
        excerpt,
        text ->
            CalendarPeriodParser.read(text, now)
                .map(period -> new Period(span(period), period.unit().isDayOrLonger())));
  }

  private static TimeRange span(CalendarPeriod period) {
    return new TimeRange(period.start(), period.end());
  }

  private static <T> T refuseOverflow(Excerpt excerpt, Function<String, T> reader) {
    try {
      return reader.apply(excerpt.text());
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw excerpt.error(
          "%s is not a possible time: a number in it is too large or too small. Correct it"
              .formatted(Text.quoted(excerpt.text())));
    }
  }

  private static Problem unreadable(Excerpt excerpt, String examples) {
    return excerpt.error(
        "%s cannot be read as a time. Write one like %s"
            .formatted(Text.quoted(excerpt.text()), examples));
  }

  private static void checkLength(String text) {
    if (text.length() > MAX_LENGTH) {
      throw Problem.at(
          Problem.Code.INVALID_TIME,
          MAX_LENGTH,
          "The time is longer than the limit of %s characters. Shorten it".formatted(MAX_LENGTH));
    }
  }

  private static TimeRange clamped(TimeRange range) {
    return new TimeRange(clamped(range.start()), clamped(range.end()));
  }

  private static Instant clamped(Instant instant) {
    return Comparators.min(Comparators.max(instant, TimeRange.EARLIEST), TimeRange.LATEST);
  }
}
