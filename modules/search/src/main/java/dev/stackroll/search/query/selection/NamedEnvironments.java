package dev.stackroll.search.query.selection;

import static dev.stackroll.search.schema.StackColumns.FIRST_BY_ENVIRONMENT;
import static dev.stackroll.search.schema.StackColumns.FIRST_RELEASE_BY_ENVIRONMENT;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.LuceneRegex;
import dev.stackroll.search.condition.ValueCheck;
import dev.stackroll.search.schema.DataTerms;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The environments to which a filter limits its events by name. A stack's first occurrence and
 * first release are then those in these environments, so that a stack which was met on staging is
 * still new when it reaches production.
 */
record NamedEnvironments(List<String> names) implements Condition.Visitor<Condition> {
  /** Each name adds tests to a statement, and a longer list is no longer about a few places. */
  private static final int MAX_NAMES = 20;

  static NamedEnvironments in(Condition onEvents) {
    List<String> names =
        onEvents.conjuncts().stream()
            .flatMap(NamedEnvironments::listIn)
            .reduce((some, others) -> some.stream().filter(others::contains).toList())
            .orElse(List.of());
    return new NamedEnvironments(names.size() <= MAX_NAMES ? names : List.of());
  }

  private static Stream<List<String>> listIn(Condition part) {
    return part instanceof Condition.Test test
            && test.column().equals(EventColumns.ENVIRONMENT)
            && test.check() instanceof ValueCheck.OneOf oneOf
        ? Stream.of(Lists.transform(oneOf.values(), String::valueOf))
        : Stream.empty();
  }

  /** Makes each test of how a stack began hold if it does in any of the environments. */
  Condition applyTo(Condition condition) {
    return names.isEmpty() ? condition : condition.accept(this);
  }

  @Override
  public Condition all(Condition.All all) {
    return Condition.all(Lists.transform(all.parts(), this::applyTo));
  }

  @Override
  public Condition any(Condition.Any any) {
    return Condition.any(Lists.transform(any.parts(), this::applyTo));
  }

  @Override
  public Condition not(Condition.Not not) {
    return Condition.not(applyTo(not.inner()));
  }

  /** A stack of which nothing is known in these environments is tested over its whole life. */
  @Override
  public Condition test(Condition.Test test) {
    Condition there;
    if (test.column().equals(StackColumns.FIRST_OCCURRENCE)
        && test.check() instanceof ValueCheck.Between dates) {
      there = inAny(name -> firstOccursBetween(name, (Long) dates.low(), (Long) dates.high()));
    } else if (test.column().equals(StackColumns.FIRST_RELEASE)) {
      there = firstReleaseMatches(test.check());
    } else {
      return test;
    }
    Condition isKnown =
        inAny(name -> Condition.startsWith(FIRST_BY_ENVIRONMENT, DataTerms.keyPrefix(name)));
    return Condition.any(there, Condition.all(Condition.not(isKnown), test));
  }

  private static Condition firstOccursBetween(String name, long low, long high) {
    return Condition.between(
        FIRST_BY_ENVIRONMENT, DataTerms.dateTerm(name, low), DataTerms.dateTerm(name, high));
  }

  /** Every test of a release is a pattern, unless it only asks whether there is one. */
  private Condition firstReleaseMatches(ValueCheck check) {
    if (check instanceof ValueCheck.Like like) {
      String anyName =
          names.stream().map(DataTerms::textPrefix).map(LuceneRegex::quote).collect(joining("|"));
      return Condition.like(
          FIRST_RELEASE_BY_ENVIRONMENT, "(%s)(%s)".formatted(anyName, like.regex()));
    }
    return inAny(
        name -> Condition.startsWith(FIRST_RELEASE_BY_ENVIRONMENT, DataTerms.keyPrefix(name)));
  }

  private Condition inAny(Function<String, Condition> inEnvironment) {
    return Condition.any(names.stream().map(inEnvironment).toList());
  }
}
