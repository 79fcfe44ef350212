package dev.stackroll.search.schema;

import dev.stackroll.rollup.coverage.UncopiedRollups.ChangedRow;

/**
 * The columns of the index of stack rollups. A row looks like one event that stands for many, so
 * one statement reads both.
 */
public final class RollupColumns {
  public static final ColumnTable<ChangedRow> TABLE = new ColumnTable<>(Column.Side.EVENT);

  /** A raw event lacks this column, which tells a row from an event. */
  public static final Column GRANULARITY =
      TABLE.addColumn("granularity", Column.Kind.EXACT, row -> row.bucket().granularity());

  public static final Column LAST_DATE =
      TABLE.addColumn("last_date", Column.Kind.DATE, ChangedRow::last);

  static {
    sameAsEvents(EventColumns.PROJECT, row -> Long.toString(row.projectId()));
    sameAsEvents(EventColumns.STACK, ChangedRow::stackId);
    sameAsEvents(EventColumns.DATE, ChangedRow::first);
    sameAsEvents(EventColumns.COUNT, ChangedRow::total);
  }

  private RollupColumns() {}

  private static void sameAsEvents(Column ofEvents, ColumnTable.SingleValue<ChangedRow> source) {
    TABLE.addColumn(ofEvents.name(), ofEvents.kind(), source);
  }
}
