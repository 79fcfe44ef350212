package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;

/** A term on a column of numbers or dates. */
record NumberOrDateMatchBinder(Column column, TermContext place)
    implements Match.Visitor<Condition> {
  @Override
  public Condition value(Match.Value value) {
    return range(place.asRange(value));
  }

  @Override
  public Condition range(Match.Range range) {
    return switch (column.kind()) {
      case DATE -> ClosedInterval.ofDates(range, place).on(column);
      case LONG -> ClosedInterval.ofLongs(range, place).on(column);
      default -> ClosedInterval.ofDoubles(range, place).on(column);
    };
  }

  @Override
  public Condition wildcard(Match.Wildcard wildcard) {
    throw place.refuse("a value or a range, not a wildcard");
  }

  @Override
  public Condition regex(Match.Regex regex) {
    throw place.refuse("a value or a range, not a regular expression");
  }

  @Override
  public Condition exists(Match.Exists exists) {
    return Condition.exists(column);
  }
}
