package dev.stackroll.analytics.query.model;

import com.google.re2j.Pattern;
import dev.stackroll.filter.regex.TextPattern;
import dev.stackroll.search.schema.DataTerms;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A filter on dimensions, which is true or false of every event and never unknown. {@link #holds}
 * defines its meaning. A store that cannot express one of its tests returns too many rows, and
 * {@link #holds} then drops the others.
 */
public sealed interface DimensionFilter {
  static DimensionFilter always() {
    return new All(List.of());
  }

  boolean holds(Lookup values);

  <T> T accept(Visitor<T> visitor);

  default List<DimensionFilter> parts() {
    return List.of();
  }

  default Stream<Test> tests() {
    return this instanceof Test test
        ? Stream.of(test)
        : parts().stream().flatMap(DimensionFilter::tests);
  }

  /** Gives the value of a dimension, or null if it is missing. */
  interface Lookup {
    @Nullable String valueOf(String dimension);
  }

  interface Visitor<T> {
    T all(All all);

    T any(Any any);

    T not(Not not);

    T oneOf(OneOf oneOf);

    T like(Like like);

    T between(Between between);

    T within(Within within);
  }

  /** A test of one dimension. */
  sealed interface Test extends DimensionFilter {
    String dimension();
  }

  record All(List<DimensionFilter> parts) implements DimensionFilter {
    @Override
    public boolean holds(Lookup values) {
      return parts.stream().allMatch(part -> part.holds(values));
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.all(this);
    }
  }

  record Any(List<DimensionFilter> parts) implements DimensionFilter {
    @Override
    public boolean holds(Lookup values) {
      return parts.stream().anyMatch(part -> part.holds(values));
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.any(this);
    }
  }

  record Not(DimensionFilter inner) implements DimensionFilter {
    @Override
    public boolean holds(Lookup values) {
      return !inner.holds(values);
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.not(this);
    }

    @Override
    public List<DimensionFilter> parts() {
      return List.of(inner);
    }
  }

  /** The dimension has one of the values, or with {@code orMissing} it may have none at all. */
  record OneOf(String dimension, Set<String> values, boolean orMissing) implements Test {
    @Override
    public boolean holds(Lookup lookup) {
      String value = lookup.valueOf(dimension);
      return value == null ? orMissing : values.contains(value);
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.oneOf(this);
    }

    public int size() {
      return values.size() + (orMissing ? 1 : 0);
    }
  }

  /** The pattern matches the whole value. */
  record Like(String dimension, TextPattern pattern, boolean isWildcard, Pattern compiled)
      implements Test {
    @Override
    public boolean holds(Lookup values) {
      String value = values.valueOf(dimension);
      return value != null && compiled.matches(value);
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.like(this);
    }
  }

  /** The value can be read as a number, and that number is in the range. */
  record Between(String dimension, Predicate<BigDecimal> numbers) implements Test {
    @Override
    public boolean holds(Lookup values) {
      String value = values.valueOf(dimension);
      return value != null && DataTerms.number(value).filter(numbers).isPresent();
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.between(this);
    }
  }

  /** The value is one of two texts, or lies between them. Only the server makes such a test. */
  record Within(String dimension, String first, String last) implements Test {
    /** This is the order of code points, in which Elasticsearch keeps its terms. */
    public static final Comparator<String> ORDER = Within::compare;

    private static int compare(String one, String other) {
      int shorter = Math.min(one.length(), other.length());
      for (int i = 0; i < shorter; i++) {
        if (one.charAt(i) != other.charAt(i)) {
          return one.codePointAt(i) - other.codePointAt(i);
        }
      }
      return one.length() - other.length();
    }

    @Override
    public boolean holds(Lookup values) {
      String value = values.valueOf(dimension);
      return value != null && compare(first, value) <= 0 && compare(value, last) <= 0;
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.within(this);
    }
  }

  static DimensionFilter missing(String dimension) {
    return new OneOf(dimension, Set.of(), true);
  }

  default List<DimensionFilter> conjuncts() {
    return this instanceof All all ? all.parts() : List.of(this);
  }

  default DimensionFilter and(DimensionFilter other) {
    return new All(Stream.concat(conjuncts().stream(), other.conjuncts().stream()).toList());
  }

  default Stream<String> dimensions() {
    return tests().map(Test::dimension).distinct();
  }

  /**
   * Lists the dimensions whose absence can keep an event out. {@code page:/a} asks for a page,
   * while {@code NOT page:/a} does not.
   */
  default Stream<String> askedDimensions() {
    return askedDimensions(this, false).distinct();
  }

  private static Stream<String> askedDimensions(DimensionFilter filter, boolean negated) {
    if (filter.dimensions().count() == 1) {
      return filter.holds(dimension -> null) == negated ? filter.dimensions() : Stream.empty();
    }
    boolean partsNegated = filter instanceof Not ? !negated : negated;
    return filter.parts().stream().flatMap(part -> askedDimensions(part, partsNegated));
  }

  /** If this is true, no event with the value passes. Null stands for a missing dimension. */
  default boolean rulesOut(String dimension, @Nullable String value) {
    return conjuncts().stream()
        .filter(part -> part.dimensions().allMatch(dimension::equals))
        .anyMatch(part -> !part.holds(any -> value));
  }

  /**
   * Says whether the other filter lists the dimension's values, and this one rules them all out.
   */
  default boolean excludesChoicesOf(DimensionFilter other, String dimension) {
    return other
        .choicesOf(dimension)
        .filter(choices -> !choices.orMissing())
        .filter(choices -> choices.values().stream().allMatch(value -> rulesOut(dimension, value)))
        .isPresent();
  }

  /** Finds the shortest list that the dimension's value must be on, if there is one. */
  default Optional<OneOf> choicesOf(String dimension) {
    return conjuncts().stream()
        .filter(OneOf.class::isInstance)
        .map(OneOf.class::cast)
        .filter(oneOf -> oneOf.dimension().equals(dimension))
        .min(Comparator.comparingInt(OneOf::size));
  }
}
