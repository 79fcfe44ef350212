package dev.stackroll.search.query;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A figure of a stack's matching events. */
public enum Metric {
  TOTAL("total", "SUM(count)", "SUM"),
  /**
   * Up to the threshold a count is exact but for a rare hash collision; beyond, it is an estimate.
   * Either could pass the events that it was made from.
   */
  USERS("users", "LEAST(COUNT_DISTINCT(user_hash, 10000), COUNT(user_hash))", null),
  FIRST_OCCURRENCE("first_occurrence", "MIN(date)", "MIN"),
  LAST_OCCURRENCE("last_occurrence", "MAX(date)", "MAX");

  private final String column;
  private final String aggregate;
  private final @Nullable String merge;

  Metric(String column, String aggregate, @Nullable String merge) {
    this.column = column;
    this.aggregate = aggregate;
    this.merge = merge;
  }

  /** Its name as a sort, and in a statement. */
  public String column() {
    return column;
  }

  /** The {@code STATS} item that computes it from events. */
  public String ofEvents() {
    return column + " = " + aggregate;
  }

  /**
   * The same where some are rollup rows, whose {@code date} is their first. Users do not add up.
   */
  String ofEventsAndRows() {
    return this == LAST_OCCURRENCE ? column + " = MAX(COALESCE(last_date, date))" : ofEvents();
  }

  /** The {@code STATS} item that computes it from its values for parts of a stack, if one can. */
  Optional<String> ofParts() {
    return Optional.ofNullable(merge)
        .map(function -> "%1$s = %2$s(%1$s)".formatted(column, function));
  }
}
