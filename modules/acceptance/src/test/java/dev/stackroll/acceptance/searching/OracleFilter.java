package dev.stackroll.acceptance.searching;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Predicate;

/** A filter twice over: as text for the server, and as a predicate for the oracle. */
record OracleFilter(
    String text,
    Binding binding,
    Predicate<OracleFacts> predicate,
    OracleEnvironments environments) {
  /** From the loosest to the tightest. */
  enum Binding {
    OR,
    AND,
    NOT,
    TERM
  }

  static final OracleFilter NONE = term("", facts -> true);

  static OracleFilter term(String text, Predicate<OracleFacts> predicate) {
    return new OracleFilter(text, Binding.TERM, predicate, OracleEnvironments.NONE);
  }

  /** A term with a value that is no pattern, which for an environment is its name. */
  static OracleFilter literal(DocumentedField field, String text, Predicate<OracleFacts> test) {
    return field.key().equals("environment")
        ? new OracleFilter(text, Binding.TERM, test, OracleEnvironments.of(test))
        : term(text, test);
  }

  /** A field of the event or of its stack, with a value that needs no escape or folding. */
  static OracleFilter is(String field, String value) {
    DocumentedField named = DocumentedField.named(field);
    OracleTextMatch match = OracleTextMatch.plain(value);
    return literal(
        named,
        field + ":" + value,
        named.any(String.class, stored -> match.matches().test(named.kind(), stored)));
  }

  static OracleFilter all(String operator, List<OracleFilter> parts) {
    return new OracleFilter(
        join(parts, operator, Binding.AND),
        Binding.AND,
        facts -> parts.stream().allMatch(part -> part.test(facts)),
        OracleEnvironments.all(Lists.transform(parts, OracleFilter::environments)));
  }

  static OracleFilter any(String operator, List<OracleFilter> parts) {
    return new OracleFilter(
        join(parts, operator, Binding.OR),
        Binding.OR,
        facts -> parts.stream().anyMatch(part -> part.test(facts)),
        OracleEnvironments.any(Lists.transform(parts, OracleFilter::environments)));
  }

  OracleFilter and(OracleFilter other) {
    return all(" AND ", List.of(this, other));
  }

  OracleFilter or(OracleFilter other) {
    return any(" OR ", List.of(this, other));
  }

  OracleFilter not(String operator) {
    return new OracleFilter(
        operator + within(Binding.TERM), Binding.NOT, predicate.negate(), environments.negated());
  }

  OracleFilter not() {
    return not("NOT ");
  }

  OracleFilter grouped() {
    return spelt("(" + text + ")");
  }

  OracleFilter spelt(String asOneTerm) {
    return new OracleFilter(asOneTerm, Binding.TERM, predicate, environments);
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
