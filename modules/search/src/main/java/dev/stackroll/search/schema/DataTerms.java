package dev.stackroll.search.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Indexes the scalars of an event's {@code data} as terms of one column, so that no key can grow
 * the mapping and no value can conflict with it. A term is a key, a letter for the type, and a
 * value; numbers and dates are written so that their terms sort as they do.
 */
public final class DataTerms {
  public static final int MAX_KEY_LENGTH = 100;
  public static final int MAX_TEXT_LENGTH = 1_000;
  public static final String REFERENCE_PREFIX = "@ref:";

  private static final char KEY_END = '\u001e';
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d{1,40}(?:\\.\\d{1,40})?|\\.\\d{1,40})(?:[eE][-+]?\\d{1,3})?");
  private static final Pattern DATE_START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT);

  private DataTerms() {}

  static void forEachTerm(JsonNode data, Consumer<Object> terms) {
    for (var entry : data.properties()) {
      String key = entry.getKey();
      JsonNode value = entry.getValue();
      boolean searchable = !key.startsWith("@") || key.startsWith(REFERENCE_PREFIX);
      if (searchable && key.length() <= MAX_KEY_LENGTH && value.isValueNode() && !value.isNull()) {
        forEachTerm(key, value.asText(), terms);
      }
    }
  }

  private static void forEachTerm(String key, String text, Consumer<Object> terms) {
    if (text.length() > MAX_TEXT_LENGTH) {
      terms.accept(keyPrefix(key));
      return;
    }
    terms.accept(textPrefix(key) + text);
    String canonical = canonical(text);
    if (!canonical.equals(text)) {
      terms.accept(canonicalTerm(key, canonical));
    }
    number(text).ifPresent(number -> terms.accept(numberTerm(key, number.doubleValue())));
    date(text).ifPresent(date -> terms.accept(dateTerm(key, date.toEpochMilli())));
  }

  /** Every term of the key starts with this. */
  public static String keyPrefix(String key) {
    return Terms.fold(key).replace(KEY_END, Text.REPLACEMENT) + KEY_END;
  }

  /** This stands before a value's text, in the term that holds the text as it was sent. */
  public static String textPrefix(String key) {
    return keyPrefix(key) + 't';
  }

  /** A document has one of these terms if the key's value equals {@code text}. */
  public static List<String> equalTo(String key, String text) {
    String canonical = canonical(text);
    return List.of(textPrefix(key) + canonical, canonicalTerm(key, canonical));
  }

  public static String numberTerm(String key, double number) {
    long bits = Double.doubleToLongBits(number + 0.0); // Adding zero turns -0.0 into 0.0.
    return keyPrefix(key) + 'n' + sortable(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
  }

  public static String dateTerm(String key, long epochMillis) {
    return keyPrefix(key) + 'd' + sortable(epochMillis);
  }

  /** Gives the key and the type's letter from the term of a number or a date. */
  public static String prefixOfSortable(String term) {
    return term.substring(0, term.indexOf(KEY_END) + 2);
  }

  public static Optional<BigDecimal> number(String text) {
    return NUMBER.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
  }

  /** Gives equal values one spelling. It is decimal, since doubles would confuse long ids. */
  private static String canonical(String text) {
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Terms.fold(text);
    }
    return number(text).map(number -> number.stripTrailingZeros().toPlainString()).orElse(text);
  }

  private static String canonicalTerm(String key, String canonical) {
    return keyPrefix(key) + 'c' + canonical;
  }

  /** A date with no offset is read as UTC. */
  public static Optional<Instant> date(String text) {
    if (!DATE_START.matcher(text).lookingAt()) {
      return Optional.empty();
    }
    try {
      return Optional.of(OffsetDateTime.parse(text.replace(' ', 'T'), DATE).toInstant());
    } catch (DateTimeParseException onlyText) {
      return Optional.empty();
    }
  }

  private static String sortable(long signed) {
    return HexFormat.of().toHexDigits(signed ^ Long.MIN_VALUE);
  }
}
