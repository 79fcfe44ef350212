package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Predicate;

/** A filter twice over: as text for the server, and as a predicate for the oracle. */
record OracleFilter(String text, Binding binding, Predicate<OracleFacts> predicate) {
  /** From the loosest to the tightest. */
  enum Binding {
    OR,
    AND,
    NOT,
    TERM
  }

  static final OracleFilter NONE = term("", facts -> true);

  static OracleFilter term(String text, Predicate<OracleFacts> predicate) {
    return new OracleFilter(text, Binding.TERM, predicate);
  }

  /** A field of the event or of its stack, with a value that needs no escape or folding. */
  static OracleFilter is(String field, String value) {
    DocumentedField named = DocumentedField.named(field);
    OracleTextMatch match = OracleTextMatch.plain(value);
    return term(
        field + ":" + value,
        named.any(String.class, stored -> match.matches().test(named.kind(), stored)));
  }

  static OracleFilter all(String operator, List<OracleFilter> parts) {
    return new OracleFilter(
        join(parts, operator, Binding.AND),
        Binding.AND,
        facts -> parts.stream().allMatch(part -> part.test(facts)));
  }

  static OracleFilter any(String operator, List<OracleFilter> parts) {
    return new OracleFilter(
        join(parts, operator, Binding.OR),
        Binding.OR,
        facts -> parts.stream().anyMatch(part -> part.test(facts)));
  }

  OracleFilter and(OracleFilter other) {
    return all(" AND ", List.of(this, other));
  }

  OracleFilter or(OracleFilter other) {
    return any(" OR ", List.of(this, other));
  }

  OracleFilter not(String operator) {
    return new OracleFilter(operator + within(Binding.TERM), Binding.NOT, predicate.negate());
  }

  OracleFilter not() {
    return not("NOT ");
  }

  OracleFilter grouped() {
    return term("(" + text + ")", predicate);
  }

  boolean test(OracleFacts facts) {
    return predicate.test(facts);
  }

  private static String join(List<OracleFilter> parts, String operator, Binding binding) {
    return parts.stream().map(part -> part.within(binding)).collect(joining(operator));
  }

  /** Brackets go only where they must, so that precedence is under test too. */
  private String within(Binding outer) {
    return binding.compareTo(outer) < 0 ? grouped().text() : text;
  }
}
