package dev.stackroll.server.reads;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Predicate;

/** A filter twice over: as text for the server, and as a predicate for the oracle. */
record Condition(String text, Binding binding, Predicate<Facts> predicate) {
  /** From the loosest to the tightest. */
  enum Binding {
    OR,
    AND,
    NOT,
    TERM
  }

  static final Condition NONE = term("", facts -> true);

  static Condition term(String text, Predicate<Facts> predicate) {
    return new Condition(text, Binding.TERM, predicate);
  }

  /** A field of the event or of its stack, with a value that needs no escape or folding. */
  static Condition is(String field, String value) {
    return term(field + ":" + value, Field.named(field).any(String.class, value::equalsIgnoreCase));
  }

  static Condition all(String operator, List<Condition> parts) {
    return new Condition(
        join(parts, operator, Binding.AND),
        Binding.AND,
        facts -> parts.stream().allMatch(part -> part.test(facts)));
  }

  static Condition any(String operator, List<Condition> parts) {
    return new Condition(
        join(parts, operator, Binding.OR),
        Binding.OR,
        facts -> parts.stream().anyMatch(part -> part.test(facts)));
  }

  Condition and(Condition other) {
    return all(" AND ", List.of(this, other));
  }

  Condition or(Condition other) {
    return any(" OR ", List.of(this, other));
  }

  Condition not(String operator) {
    return new Condition(operator + within(Binding.TERM), Binding.NOT, predicate.negate());
  }

  Condition not() {
    return not("NOT ");
  }

  Condition grouped() {
    return term("(" + text + ")", predicate);
  }

  boolean test(Facts facts) {
    return predicate.test(facts);
  }

  private static String join(List<Condition> parts, String operator, Binding binding) {
    return parts.stream().map(part -> part.within(binding)).collect(joining(operator));
  }

  /** Brackets go only where they must, so that precedence is under test too. */
  private String within(Binding outer) {
    return binding.compareTo(outer) < 0 ? grouped().text() : text;
  }
}
