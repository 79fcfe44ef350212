package dev.stackroll.search.schema;

import dev.stackroll.rollup.UncopiedRollups.Change;

/**
 * The columns of the index of stack rollups. A row looks like one event that stands for many, so
 * one statement reads both.
 */
public final class RollupColumns {
  public static final Table<Change> TABLE = new Table<>(Column.Side.EVENT);

  /** A raw event lacks this column, which tells a row from an event. */
  public static final Column GRANULARITY =
      TABLE.one("granularity", Column.Kind.EXACT, row -> row.bucket().granularity());

  public static final Column LAST_DATE = TABLE.one("last_date", Column.Kind.DATE, Change::last);

  static {
    sameAsEvents(EventColumns.PROJECT, row -> Long.toString(row.projectId()));
    sameAsEvents(EventColumns.STACK, Change::stackId);
    sameAsEvents(EventColumns.DATE, Change::first);
    sameAsEvents(EventColumns.COUNT, Change::total);
  }

  private RollupColumns() {}

  private static void sameAsEvents(Column ofEvents, Table.SingleValue<Change> source) {
    TABLE.one(ofEvents.name(), ofEvents.kind(), source);
  }
}
