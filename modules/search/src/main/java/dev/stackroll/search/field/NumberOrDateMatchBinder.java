package dev.stackroll.search.field;

import dev.stackroll.filter.Match;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.schema.Column;

/** Binds a term on a column of numbers or dates. */
record NumberOrDateMatchBinder(Column column, TermContext context)
    implements Match.Visitor<Condition> {
  @Override
  public Condition value(Match.Value value) {
    return range(context.asRange(value));
  }

  @Override
  public Condition range(Match.Range range) {
    return switch (column.kind()) {
      case DATE -> ClosedInterval.ofDates(range, context).on(column);
      case LONG -> ClosedInterval.ofLongs(range, context).on(column);
      default -> ClosedInterval.ofDoubles(range, context).on(column);
    };
  }

  @Override
  public Condition wildcard(Match.Wildcard wildcard) {
    throw context.refuse("a value or a range, not a wildcard");
  }

  @Override
  public Condition regex(Match.Regex regex) {
    throw context.refuse("a value or a range, not a regular expression");
  }

  @Override
  public Condition exists(Match.Exists exists) {
    return Condition.exists(column);
  }
}
