package dev.stackroll.filter;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed filter. Positions count UTF-16 units of the user's text from 0. */
public sealed interface Filter {
  /** A blank filter, a lone {@code *} and {@code *:*} all parse to this. */
  Filter ALL = new And(List.of());

  <T> T accept(Visitor<T> visitor);

  /**
   * With a default method, loading a node would load this type's {@link #ALL}, and could deadlock.
   */
  static Stream<Term> termsOf(Filter filter) {
    if (filter instanceof Term term) {
      return Stream.of(term);
    }
    if (filter instanceof Not not) {
      return termsOf(not.inner());
    }
    List<Filter> parts = filter instanceof And and ? and.parts() : ((Or) filter).parts();
    return parts.stream().flatMap(Filter::termsOf);
  }

  interface Visitor<T> {
    T and(And and);

    T or(Or or);

    T not(Not not);

    T term(Term term);
  }

  /** With no parts, it matches everything. */
  record And(List<Filter> parts) implements Filter {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.and(this);
    }
  }

  record Or(List<Filter> parts) implements Filter {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.or(this);
    }
  }

  record Not(Filter inner) implements Filter {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.not(this);
    }
  }

  /**
   * One condition on one field.
   *
   * @param field as typed, with escapes removed; null when the term names no field
   * @param fieldPosition the same as {@code matchPosition} when there is no field
   */
  record Term(@Nullable String field, int fieldPosition, Match match, int matchPosition)
      implements Filter {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.term(this);
    }
  }
}
