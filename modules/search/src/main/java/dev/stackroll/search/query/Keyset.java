package dev.stackroll.search.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows by two ES|QL columns, and where in it to start.
 *
 * @param from the position just before the first row wanted
 */
record Keyset(
    String metric,
    boolean metricDescends,
    String id,
    boolean idDescends,
    @Nullable ListPosition from) {

  /** Keeps the first {@code rows} rows past the start. */
  Statement take(Statement statement, int rows) {
    return sortAndLimit(skipToStart(statement), rows);
  }

  Statement skipToStart(Statement statement) {
    if (from == null) {
      return statement;
    }
    return statement.pipe(
        "WHERE TO_LONG(%1$s) %2$s %3$s OR (TO_LONG(%1$s) == %3$s AND %4$s %5$s %6$s)",
        metric,
        metricDescends ? "<" : ">",
        statement.bind(from.metric()),
        id,
        idDescends ? "<" : ">",
        statement.bind(from.id()));
  }

  Statement sortAndLimit(Statement statement, int rows) {
    return statement
        .pipe("SORT %s %s, %s %s", metric, direction(metricDescends), id, direction(idDescends))
        .pipe("LIMIT %d", rows);
  }

  /**
   * Lets Lucene skip the rows before the start, where the metric is an indexed column. The rows
   * that tie with the start are left for {@link #skipToStart}.
   */
  Condition notBeforeStart(Column column) {
    if (from == null) {
      return Condition.always();
    }
    // The engine cannot read a date far outside those that can be stored.
    long lowest = TimeRange.EARLIEST.toEpochMilli();
    long highest =
        column.kind() == Column.Kind.DATE ? TimeRange.LATEST.toEpochMilli() : Long.MAX_VALUE;
    return metricDescends
        ? Condition.between(column, lowest, Math.min(from.metric(), highest))
        : Condition.between(column, Math.max(from.metric(), lowest), highest);
  }

  Keyset startingAfter(ListPosition position) {
    return new Keyset(metric, metricDescends, id, idDescends, position);
  }

  ListPosition positionOf(Row row) {
    return new ListPosition(row.number(metric), row.text(id));
  }

  List<ListPosition> positionsOf(List<Row> rows) {
    return rows.stream().map(this::positionOf).toList();
  }

  private static String direction(boolean descending) {
    return descending ? "DESC" : "ASC";
  }
}
