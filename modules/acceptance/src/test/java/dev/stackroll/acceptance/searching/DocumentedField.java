package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.DocumentedField.Kind.CHOICE;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.DATE;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.EXACT;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.FLAG;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.GEO;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.HEX;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.LEVEL;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.NUMBER;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.RELEASE;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.WHOLE;
import static dev.stackroll.acceptance.searching.DocumentedField.Kind.WORDS;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The tables of fields in docs/reference/filters.md.
 *
 * @param key where {@link OracleFacts} holds its values
 * @param names its spellings in a filter
 */
record DocumentedField(String key, List<String> names, Kind kind, boolean ofStack) {
  enum Kind {
    EXACT,
    WHOLE,
    /** Whole, and any value outside its list is refused. */
    CHOICE,
    WORDS,
    /** Exact, in hex digits of either case. */
    HEX,
    LEVEL,
    RELEASE,
    NUMBER,
    DATE,
    FLAG,
    GEO
  }

  static final List<DocumentedField> OF_EVENTS =
      join(
          own(HEX, "id stack|stack_id"),
          own(EXACT, "reference|reference_id project|project_id error.code"),
          own(EXACT, "submission architecture cmd client.version browser.version browser.major"),
          own(EXACT, "os.version os.major level1 level2 locality"),
          own(EXACT, "data.plan data.plan-b data.n data.dump ref.order"),
          own(WHOLE, "type environment tag|tags tags.region tags.tier user.name machine"),
          own(WHOLE, "country client.useragent ip user|user.email"),
          own(WORDS, "source message path useragent error.type error.message error.targettype"),
          own(WORDS, "error.targetmethod user.description browser device os"),
          own(LEVEL, "level"),
          own(RELEASE, "release|version"),
          own(NUMBER, "count value data.n"),
          own(DATE, "date created_utc data.due"),
          own(FLAG, "handled bot first|is_first_occurrence data.retried"),
          own(GEO, "geo"));

  private static final List<DocumentedField> OF_STACKS_EVERYWHERE =
      join(
          joined(CHOICE, "status"),
          joined(WORDS, "title"),
          joined(HEX, "signature|signature_hash"),
          joined(EXACT, "links|references"),
          joined(RELEASE, "first_release last_release version_fixed|fixed_in_version"),
          joined(FLAG, "regressed|is_regressed hidden|is_hidden critical|occurrences_are_critical"),
          joined(DATE, "last_occurrence|last date_fixed|fixedon snooze_until_utc"),
          joined(NUMBER, "occurrences|total_occurrences"));

  /** The stack's fields in a filter of events. */
  static final List<DocumentedField> OF_STACKS =
      join(OF_STACKS_EVERYWHERE, joined(FLAG, "fixed|is_fixed"), joined(DATE, "first_occurrence"));

  /** The fields of the route {@code /stacks}. */
  static final List<DocumentedField> OF_STORED_STACKS =
      join(
          OF_STACKS_EVERYWHERE,
          own(HEX, "id|stack"),
          own(EXACT, "project"),
          own(WHOLE, "type tag tags.region"),
          own(DATE, "created_utc updated_utc first_occurrence|first"),
          List.of(new DocumentedField("ever fixed", List.of("fixed"), FLAG, true)));

  /** What a term with no field searches. */
  static final List<DocumentedField> DEFAULT_OF_EVENTS =
      join(
          own(HEX, "id"),
          own(EXACT, "reference error.code"),
          own(WHOLE, "tag"),
          own(WORDS, "source message path error.type error.targettype error.targetmethod"),
          own(WORDS, "user.description"),
          List.of(new DocumentedField("user words", List.of(), WORDS, false)));

  static final List<DocumentedField> DEFAULT_OF_STORED_STACKS =
      join(own(HEX, "id"), own(EXACT, "links"), own(WHOLE, "tag"), own(WORDS, "title"));

  /** A field of a filter of events. */
  static DocumentedField named(String key) {
    return join(OF_EVENTS, OF_STACKS).stream()
        .filter(field -> field.key.equals(key))
        .findFirst()
        .orElseThrow();
  }

  boolean isPresent(OracleFacts facts) {
    return holder(facts).has(key);
  }

  <T> List<T> values(OracleFacts facts, Class<T> type) {
    return holder(facts).all(key, type);
  }

  <T> Predicate<OracleFacts> any(Class<T> type, Predicate<T> test) {
    return facts -> holder(facts).any(key, type, test);
  }

  private OracleFacts holder(OracleFacts facts) {
    return ofStack ? facts.stack() : facts;
  }

  private static List<DocumentedField> own(Kind kind, String fields) {
    return parse(kind, fields, false);
  }

  private static List<DocumentedField> joined(Kind kind, String fields) {
    return parse(kind, fields, true);
  }

  private static List<DocumentedField> parse(Kind kind, String fields, boolean ofStack) {
    return Splitter.on(' ')
        .splitToStream(fields)
        .map(field -> Splitter.on('|').splitToList(field))
        .map(names -> new DocumentedField(names.get(0), names, kind, ofStack))
        .toList();
  }

  @SafeVarargs
  static List<DocumentedField> join(List<DocumentedField>... lists) {
    return Stream.of(lists).flatMap(List::stream).toList();
  }
}
