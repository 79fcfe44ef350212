package dev.stackroll.search.query.selection;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One of the four figures that are shown for a stack's matching events. */
public enum StackFigure {
  TOTAL("total", "SUM(count)", "SUM"),
  /**
   * The count is exact up to 10,000, but for a rare hash collision, and an estimate beyond. It is
   * capped because an estimate could exceed the number of events.
   */
  USERS("users", "LEAST(COUNT_DISTINCT(user_hash, 10000), COUNT(user_hash))", null),
  FIRST_OCCURRENCE("first_occurrence", "MIN(date)", "MIN"),
  LAST_OCCURRENCE("last_occurrence", "MAX(date)", "MAX");

  private final String column;
  private final String aggregate;
  private final @Nullable String mergeFunction;

  StackFigure(String column, String aggregate, @Nullable String mergeFunction) {
    this.column = column;
    this.aggregate = aggregate;
    this.mergeFunction = mergeFunction;
  }

  /** This is both the name of the sort and the column in a statement. */
  public String column() {
    return column;
  }

  /** Gives the {@code STATS} item that computes this figure from raw events. */
  public String ofEvents() {
    return column + " = " + aggregate;
  }

  /** A rollup row's {@code date} is that of its first event, so its last has another column. */
  String ofEventsAndRows() {
    return this == LAST_OCCURRENCE ? column + " = MAX(COALESCE(last_date, date))" : ofEvents();
  }

  /** Gives the item that merges a stack's groups, or nothing for users, which do not add up. */
  public Optional<String> ofGroups() {
    return Optional.ofNullable(mergeFunction)
        .map(function -> "%1$s = %2$s(%1$s)".formatted(column, function));
  }
}
