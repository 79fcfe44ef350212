package dev.stackroll.filter;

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
 * Reads the time language of {@code docs/time.md}. Results are whole milliseconds within {@link
 * TimeRange#ALL}, and every failure is a {@link Problem} with {@code INVALID_TIME} and a position.
 */
public final class TimeParser {
  /** Several times the longest useful range. It bounds the search for where two bounds meet. */
  private static final int MAX_LENGTH = 256;

  private static final String OPEN = "*";
  private static final Pattern SEPARATOR = Pattern.compile("\\.\\.|\\s(?i:TO)\\s");
  private static final Pattern YEAR = Pattern.compile("\\d{4}");

  private static final Pattern FROM_NOW = Pattern.compile("now|ago", Pattern.CASE_INSENSITIVE);

  private static final String PERIOD_EXAMPLES =
      "2026-03-15, 2026-03-15T10:30:00Z, today, now-1h or epoch milliseconds";
  private static final String RANGE_EXAMPLES =
      "last 24 hours, 30d, this month, 2026-03-15 or [now-7d TO now]";

  /** A trimmed part of the user's text, and where it starts. */
  private record Piece(String text, int position) {
    static Piece of(String text, int position) {
      String rest = CharMatcher.whitespace().trimLeadingFrom(text);
      return new Piece(
          CharMatcher.whitespace().trimTrailingFrom(rest),
          position + text.length() - rest.length());
    }

    Piece slice(int start, int end) {
      return of(text.substring(start, end), position + start);
    }

    Piece from(int start) {
      return slice(start, text.length());
    }

    boolean isOpen() {
      return text.equals(OPEN);
    }

    Problem error(String message) {
      return Problem.at(Problem.Code.INVALID_TIME, position, message);
    }
  }

  private record Bound(TimeRange span, boolean isWholeDays) {}

  private final ZonedDateTime now;

  private TimeParser(Instant now, ZoneId zone) {
    this.now = now.truncatedTo(ChronoUnit.MILLIS).atZone(zone);
  }

  /** The {@code time} parameter. A {@code first|} or {@code last|} prefix is ignored. */
  public static TimeRange range(String text, Instant now, ZoneId zone) {
    checkLength(text);
    String rest = TimeParameter.split(text).range();
    Piece piece = Piece.of(rest, text.length() - rest.length());
    return piece.text().isEmpty() ? TimeRange.ALL : clamped(new TimeParser(now, zone).range(piece));
  }

  /** One bound or date value, as the span that it names: {@code 2026-03-15} is that whole day. */
  public static TimeRange period(String text, Instant now, ZoneId zone) {
    checkLength(text);
    return clamped(new TimeParser(now, zone).period(Piece.of(text, 0)).span());
  }

  private TimeRange range(Piece piece) {
    String text = piece.text();
    Piece open = new Piece(OPEN, piece.position());
    if (piece.isOpen()) {
      return between(open, true, open, true);
    }
    if (text.startsWith("[") || text.startsWith("{")) {
      return bracketed(piece);
    }
    if (text.startsWith(">") || text.startsWith("<")) {
      boolean included = text.startsWith("=", 1);
      Piece bound = piece.from(included ? 2 : 1);
      return text.startsWith(">")
          ? between(bound, included, open, true)
          : between(open, true, bound, included);
    }
    Matcher separator = SEPARATOR.matcher(text);
    if (separator.find()) {
      Piece upper = piece.from(separator.end());
      boolean upperIncluded = !separator.group().equals("..") || isIncludedAfterDots(upper);
      return between(piece.slice(0, separator.start()), true, upper, upperIncluded);
    }
    return guarded(piece, whole -> RelativeRangeParser.read(whole, now))
        .or(() -> findPeriod(piece).map(period -> asRange(piece, period.span())))
        .or(() -> hyphenated(piece))
        .orElseThrow(() -> unreadable(piece, RANGE_EXAMPLES));
  }

  /** Whoever asks for {@code now-7d} means the time since, and would be told that it was quiet. */
  private static TimeRange asRange(Piece piece, TimeRange span) {
    if (span.start().plusMillis(1).equals(span.end()) && FROM_NOW.matcher(piece.text()).find()) {
      throw piece.error(
          "%s is one millisecond, not a range. Write one like [now-7d TO now] or last 7 days"
              .formatted(Text.quoted(piece.text())));
    }
    return span;
  }

  private TimeRange bracketed(Piece piece) {
    String text = piece.text();
    Matcher separator = SEPARATOR.matcher(text);
    if (!(text.endsWith("]") || text.endsWith("}")) || !separator.find()) {
      throw piece.error("A range in brackets needs two bounds and both brackets. Write [A TO B]");
    }
    return between(
        piece.slice(1, separator.start()),
        text.startsWith("["),
        piece.slice(separator.end(), text.length() - 1),
        text.endsWith("]"));
  }

  /** {@code A..B} includes a last date but stops at a last instant, so such ranges fit together. */
  private boolean isIncludedAfterDots(Piece upper) {
    return upper.isOpen() || upper.text().equalsIgnoreCase("now") || period(upper).isWholeDays();
  }

  /** {@code A-B}. Dates hold hyphens too, so it is split where both sides can be read. */
  private Optional<TimeRange> hyphenated(Piece piece) {
    String text = piece.text();
    for (int at = text.indexOf('-'); at >= 0; at = text.indexOf('-', at + 1)) {
      Piece lower = piece.slice(0, at);
      Piece upper = piece.from(at + 1);
      // 03-15-2026 and march-2026 are dates in forms that are not read, and must not pass as
      // ranges.
      boolean looksLikeOneDate = isYear(lower) != isYear(upper) && !text.startsWith(" ", at + 1);
      if (!looksLikeOneDate && isBound(lower) && isBound(upper)) {
        return Optional.of(between(lower, true, upper, true));
      }
    }
    return Optional.empty();
  }

  private static boolean isYear(Piece piece) {
    return YEAR.matcher(piece.text()).matches();
  }

  private boolean isBound(Piece piece) {
    return piece.isOpen() || findPeriod(piece).isPresent();
  }

  private TimeRange between(
      Piece lower, boolean lowerIncluded, Piece upper, boolean upperIncluded) {
    TimeRange last = upper.isOpen() ? span(CalendarPeriod.moment(now)) : period(upper).span();
    Instant end = upperIncluded || upper.isOpen() ? last.end() : last.start();
    if (lower.isOpen()) {
      return new TimeRange(Comparators.min(TimeRange.EARLIEST, end), end);
    }
    TimeRange first = period(lower).span();
    Instant start = lowerIncluded ? first.start() : first.end();
    // Neighbouring days in the wrong order would otherwise pass as an empty range.
    if (end.isBefore(start) || !first.start().isBefore(last.end())) {
      throw upper.isOpen()
          ? lower.error("The range starts in the future, and an open end means now. Give an end")
          : upper.error("The range ends before it starts. Put the earlier time first");
    }
    return new TimeRange(start, end);
  }

  private Bound period(Piece piece) {
    return findPeriod(piece).orElseThrow(() -> unreadable(piece, PERIOD_EXAMPLES));
  }

  private Optional<Bound> findPeriod(Piece piece) {
    return guarded(
        piece,
        text ->
            PeriodParser.read(text, now)
                .map(period -> new Bound(span(period), period.unit().isDayOrLonger())));
  }

  private static TimeRange span(CalendarPeriod period) {
    return new TimeRange(period.start(), period.end());
  }

  private static <T> T guarded(Piece piece, Function<String, T> reader) {
    try {
      return reader.apply(piece.text());
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw piece.error(
          "%s is not a possible time: a number in it is too large or too small. Correct it"
              .formatted(Text.quoted(piece.text())));
    }
  }

  private static Problem unreadable(Piece piece, String examples) {
    return piece.error(
        "%s cannot be read as a time. Write one like %s"
            .formatted(Text.quoted(piece.text()), examples));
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
