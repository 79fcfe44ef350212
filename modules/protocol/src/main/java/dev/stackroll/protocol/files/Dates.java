package dev.stackroll.protocol.files;

import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the dates of one file into ISO 8601. What it cannot read it leaves for the server to
 * reject.
 */
final class Dates {
  private static final String TIME =
      "(?:,?(?:T| ++(?:at"
          + " )?)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?["
          + " \\u202f]?(?<half>[AP]M)?"
          + " ?(?<offset>Z|UTC|GMT|(?:UTC|GMT)?[+-]\\d\\d(?::?\\d\\d)?)?)?";
  private static final String WEEKDAY = "(?:[a-z]{3,9}, )?";
  private static final Pattern YEAR_FIRST =
      spelling("(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)");
  private static final Pattern EITHER_FIRST =
      spelling("(?<day>\\d\\d?)(?<mark>[-/.]) ?(?<month>\\d\\d?)[-/.] ?(?<year>\\d{4}|\\d\\d)");
  private static final List<Pattern> SPELLINGS =
      List.of(
          YEAR_FIRST,
          EITHER_FIRST,
          spelling(
              WEEKDAY
                  + "(?<day>\\d\\d?)\\.?[- ](?<month>[a-z]{3,9})\\.?[- ](?<year>\\d{4}|\\d\\d)"),
          spelling(WEEKDAY + "(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));

  private static final int MONTHS = 12;
  private static final int CENTURY = 2000;

  private final Question<FileOptions.DateOrder> order;
  private final @Nullable ZoneId zone;
  private boolean anyWithoutZone;

  Dates(FileOptions options) {
    order = new Question<>(options.dateOrder(), "--date-order dmy or mdy");
    zone = options.zone();
  }

  private static Pattern spelling(String date) {
    return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
  }

  void survey(String text) {
    match(text)
        .ifPresent(
            date -> {
              anyWithoutZone |= date.group("offset") == null;
              if (date.pattern().equals(EITHER_FIRST)) {
                int first = number(date, "day");
                int second = number(date, "month");
                if (first > MONTHS != second > MONTHS) {
                  order.proven(
                      first > MONTHS ? FileOptions.DateOrder.DMY : FileOptions.DateOrder.MDY, text);
                } else if (first != second && first <= MONTHS) {
                  order.doubted(
                      text, date.group("mark").equals(".") ? FileOptions.DateOrder.DMY : null);
                }
              }
            });
  }

  void settle(Consumer<String> notices) {
    order.settle(notices);
    if (anyWithoutZone && zone == null) {
      notices.accept("Times with no zone are read in the project's. To choose, give --time-zone.");
    }
  }

  String read(String text) {
    try {
      return match(text).map(this::iso).orElse(text);
    } catch (DateTimeException noSuchDate) {
      throw new Problem(
          Problem.Code.INVALID_BODY, "There is no date %s.".formatted(Text.quoted(text)));
    }
  }

  private String iso(Matcher date) {
    int day = number(date, "day");
    int month = month(date.group("month"));
    int year = number(date, "year");
    boolean readsOneWay = !order.isFlagged() && Math.max(day, month) > MONTHS;
    boolean monthFirst =
        date.pattern().equals(EITHER_FIRST)
            && (readsOneWay ? month > MONTHS : order.answer() == FileOptions.DateOrder.MDY);
    LocalDateTime local =
        LocalDate.of(
                date.group("year").length() == 2 ? CENTURY + year : year,
                monthFirst ? day : month,
                monthFirst ? month : day)
            .atTime(
                hour(date),
                number(date, "minute"),
                number(date, "second"),
                Integer.parseInt(
                    Strings.padEnd(Strings.nullToEmpty(date.group("fraction")), 9, '0')));
    ZoneId own =
        date.group("offset") == null
            ? zone
            : ZoneId.of(date.group("offset").toUpperCase(Locale.ROOT));
    return own == null
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local)
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(local.atZone(own));
  }

  private static int hour(Matcher date) {
    String half = date.group("half");
    return half == null
        ? number(date, "hour")
        : number(date, "hour") % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
  }

  /** 0, which no date has, if it is neither a number nor the start of an English name. */
  private static int month(String text) {
    return Character.isDigit(text.charAt(0))
        ? Integer.parseInt(text)
        : Arrays.stream(Month.values())
            .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
            .mapToInt(Month::getValue)
            .findFirst()
            .orElse(0);
  }

  private static Optional<Matcher> match(String text) {
    return SPELLINGS.stream()
        .map(spelling -> spelling.matcher(text.strip()))
        .filter(Matcher::matches)
        .findFirst();
  }

  private static int number(Matcher date, String part) {
    return date.group(part) == null ? 0 : Integer.parseInt(date.group(part));
  }
}
