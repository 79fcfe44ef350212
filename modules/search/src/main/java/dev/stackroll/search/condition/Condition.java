package dev.stackroll.search.condition;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.schema.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A condition on the columns of an index. It is true or false of every row, never unknown: a test
 * of a missing column is false, so its negation is true. A test of a repeated column holds if it
 * holds for any value. Text in a condition must be normalised already.
 */
public sealed interface Condition {
  <T> T accept(Visitor<T> visitor);

  /** Gives the conditions directly inside this one. */
  List<Condition> parts();

  interface Visitor<T> {
    T all(All all);

    T any(Any any);

    T not(Not not);

    T test(Test test);
  }

  record All(List<Condition> parts) implements Condition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.all(this);
    }
  }

  record Any(List<Condition> parts) implements Condition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.any(this);
    }
  }

  record Not(Condition inner) implements Condition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.not(this);
    }

    @Override
    public List<Condition> parts() {
      return List.of(inner);
    }
  }

  record Test(Column column, ValueCheck check) implements Condition {
    @Override
    public <T> T accept(Visitor<T> visitor) {
      return visitor.test(this);
    }

    @Override
    public List<Condition> parts() {
      return List.of();
    }
  }

  default Stream<Test> tests() {
    return this instanceof Test test ? Stream.of(test) : parts().stream().flatMap(Condition::tests);
  }

  default boolean readsOnly(Column.Side side) {
    return tests().allMatch(test -> test.column().side() == side);
  }

  /** Gives the parts that must all hold. */
  default List<Condition> conjuncts() {
    return this instanceof All all ? all.parts() : List.of(this);
  }

  static Condition always() {
    return new All(List.of());
  }

  static Condition never() {
    return new Any(List.of());
  }

  static Condition all(Condition... parts) {
    return all(List.of(parts));
  }

  static Condition all(List<Condition> parts) {
    List<Condition> flat =
        parts.stream().flatMap(part -> part.conjuncts().stream()).distinct().toList();
    if (flat.contains(never())) {
      return never();
    }
    return flat.size() == 1 ? flat.get(0) : new All(flat);
  }

  static Condition any(Condition... parts) {
    return any(List.of(parts));
  }

  /** Equalities on one column become one list, which Elasticsearch counts as one clause. */
  static Condition any(List<Condition> parts) {
    Map<Column, List<Object>> equalities = new LinkedHashMap<>();
    List<Condition> flat = new ArrayList<>();
    for (Condition part : parts) {
      for (Condition option : part instanceof Any any ? any.parts() : List.of(part)) {
        if (option instanceof Test test && test.check() instanceof ValueCheck.OneOf oneOf) {
          equalities.computeIfAbsent(test.column(), c -> new ArrayList<>()).addAll(oneOf.values());
        } else {
          flat.add(option);
        }
      }
    }
    equalities.forEach((column, values) -> flat.add(oneOf(column, values)));
    if (flat.contains(always())) {
      return always();
    }
    return flat.size() == 1 ? flat.get(0) : new Any(List.copyOf(flat));
  }

  /** {@code NOT (a OR b)} becomes two conjuncts, which a plan can place on different sides. */
  static Condition not(Condition inner) {
    if (inner instanceof Any any) {
      return all(any.parts().stream().map(Condition::not).toList());
    }
    if (inner instanceof Not not) {
      return not.inner();
    }
    return inner.equals(always()) ? never() : new Not(inner);
  }

  static Condition exists(Column column) {
    return new Test(column, new ValueCheck.Exists());
  }

  static Condition is(Column column, Object value) {
    return oneOf(column, List.of(value));
  }

  static Condition oneOf(Column column, List<?> values) {
    return values.isEmpty()
        ? never()
        : new Test(column, new ValueCheck.OneOf(List.copyOf(values.stream().distinct().toList())));
  }

  /** Both ends are included. Dates are epoch milliseconds. */
  static <V extends Comparable<V>> Condition between(Column column, V low, V high) {
    return low.compareTo(high) > 0 ? never() : new Test(column, new ValueCheck.Between(low, high));
  }

  static Condition within(Column date, TimeRange range) {
    return range.equals(TimeRange.ALL)
        ? always()
        : between(date, range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }

  static Condition startsWith(Column column, String text) {
    return new Test(column, new ValueCheck.Prefix(ValueCheck.Unit.WHOLE_VALUE, text));
  }

  static Condition like(Column column, String regex) {
    return new Test(column, new ValueCheck.Like(ValueCheck.Unit.WHOLE_VALUE, regex));
  }
}
