package dev.stackroll.filter.time;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code time_zone} and {@code offset} parameters. */
public final class TimeZoneParser {
  private static final Map<String, String> NAMES =
      ZoneId.getAvailableZoneIds().stream().collect(toUnmodifiableMap(Text::lower, name -> name));

  private static final Pattern ZERO = Pattern.compile("[-+]?0+|Z");
  private static final Pattern CLOCK = Pattern.compile("([-+])?(\\d\\d:\\d\\d)");
  private static final Pattern AMOUNT = Pattern.compile("([-+]?\\d+)(ms|[smhHdwMy])");

  private TimeZoneParser() {}

  /**
   * Gives nothing when both are null or blank.
   *
   * @throws Problem with {@code INVALID_TIME} when one is unreadable or both are given
   */
  public static Optional<ZoneId> parse(@Nullable String timeZone, @Nullable String offset) {
    // URL decoding turns a leading plus sign into a space, and no sign means the same.
    String name = timeZone == null ? "" : timeZone.strip();
    String fixed = offset == null ? "" : offset.strip();
    if (!name.isEmpty() && !fixed.isEmpty()) {
      throw invalid("Both time_zone and offset are given. Send only one");
    }
    if (!name.isEmpty()) {
      return Optional.of(namedZone(name));
    }
    return fixed.isEmpty() ? Optional.empty() : Optional.of(fixedOffset(fixed));
  }

  private static ZoneId namedZone(String name) {
    // No name holds a space, but Etc/GMT+5 arrives with one from a URL.
    String known = NAMES.get(Text.lower(name).replace(' ', '+'));
    if (known == null) {
      throw invalid(
          "The time zone %s is unknown. Use an IANA name, such as Europe/Berlin or UTC"
              .formatted(Text.quoted(name)));
    }
    return ZoneId.of(known);
  }

  private static ZoneOffset fixedOffset(String text) {
    if (ZERO.matcher(text).matches()) {
      return ZoneOffset.UTC;
    }
    Matcher clock = CLOCK.matcher(text);
    Matcher amount = AMOUNT.matcher(text);
    try {
      if (clock.matches()) {
        return ZoneOffset.of(clock.group(1) == null ? "+" + text : text);
      }
      if (amount.matches()) {
        return ofLength(lengthOf(amount.group(2)).multipliedBy(Long.parseLong(amount.group(1))));
      }
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw invalid(
          "The offset %s is out of range. Give whole seconds between -18h and 18h"
              .formatted(Text.quoted(text)));
    }
    throw invalid(
        "The offset %s cannot be read. Write it like -300m, 2h or +02:00"
            .formatted(Text.quoted(text)));
  }

  private static Duration lengthOf(String symbol) {
    return symbol.equals("ms")
        ? ChronoUnit.MILLIS.getDuration()
        : CalendarUnit.ofSymbol(symbol).usualLength();
  }

  private static ZoneOffset ofLength(Duration length) {
    if (length.toNanosPart() != 0) {
      throw new DateTimeException("An offset is whole seconds");
    }
    return ZoneOffset.ofTotalSeconds(Math.toIntExact(length.toSeconds()));
  }

  private static Problem invalid(String message) {
    return new Problem(Problem.Code.INVALID_TIME, message);
  }
}
