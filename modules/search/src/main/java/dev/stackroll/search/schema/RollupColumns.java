package dev.stackroll.search.schema;

import dev.stackroll.rollup.UncopiedRollups.Change;

/**
 * The columns of the index of stack rollups. A row looks like one event that stands for many, so
 * one statement reads both.
 */
public final class RollupColumns {
  public static final Table<Change> TABLE = new Table<>(Column.Side.EVENT);

  /** Missing from a raw event. */
  public static final Column GRANULARITY =
      TABLE.one("granularity", Column.Kind.EXACT, row -> row.bucket().granularity());

  public static final Column LAST_DATE = TABLE.one("last_date", Column.Kind.DATE, Change::last);

  static {
    like(EventColumns.PROJECT, row -> Long.toString(row.projectId()));
    like(EventColumns.STACK, Change::stackId);
    like(EventColumns.DATE, Change::first);
    like(EventColumns.COUNT, Change::total);
  }

  private RollupColumns() {}

  private static void like(Column ofEvents, Table.One<Change> source) {
    TABLE.one(ofEvents.name(), ofEvents.kind(), source);
  }
}
