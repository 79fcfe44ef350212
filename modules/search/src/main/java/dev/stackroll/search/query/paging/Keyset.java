package dev.stackroll.search.query.paging;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows by two ES|QL columns, and where in it to start. It writes the commands that page
 * through a statement without skipping rows.
 *
 * @param after the position just before the first row wanted, or null to start at the top
 */
public record Keyset(
    String sortColumn,
    boolean descending,
    String idColumn,
    boolean idDescending,
    @Nullable ListPosition after) {

  /** Keeps the first {@code rows} rows past the start. */
  public EsqlStatement take(EsqlStatement statement, int rows) {
    return sortAndLimit(skipToStart(statement), rows);
  }

  public Keyset by(String otherSortColumn) {
    return new Keyset(otherSortColumn, descending, idColumn, idDescending, after);
  }

  public Keyset fromTop() {
    return new Keyset(sortColumn, descending, idColumn, idDescending, null);
  }

  public Comparator<ListPosition> order() {
    Comparator<ListPosition> byValue = Comparator.comparingLong(ListPosition::sortValue);
    Comparator<ListPosition> byId = Comparator.comparing(ListPosition::id);
    return (descending ? byValue.reversed() : byValue)
        .thenComparing(idDescending ? byId.reversed() : byId);
  }

  public boolean includes(ListPosition position) {
    return after == null || order().compare(position, after) > 0;
  }

  public EsqlStatement skipToStart(EsqlStatement statement) {
    if (after == null) {
      return statement;
    }
    return statement.pipe(
        "WHERE TO_LONG(%1$s) %2$s %3$s OR (TO_LONG(%1$s) == %3$s AND %4$s %5$s %6$s)",
        sortColumn,
        descending ? "<" : ">",
        statement.bind(after.sortValue()),
        idColumn,
        idDescending ? "<" : ">",
        statement.bind(after.id()));
  }

  EsqlStatement sortAndLimit(EsqlStatement statement, int rows) {
    return statement
        .pipe(
            "SORT %s %s, %s %s",
            sortColumn, direction(descending), idColumn, direction(idDescending))
        .pipe("LIMIT %d", rows);
  }

  /**
   * Lets Lucene skip the rows before the start, when the sort column is an indexed one. The rows
   * that tie with the start are left for {@link #skipToStart}.
   */
  public Condition notBeforeStart(Column column) {
    if (after == null) {
      return Condition.always();
    }
    // Elasticsearch cannot read a date far outside those that can be stored.
    long lowest = TimeRange.EARLIEST.toEpochMilli();
    long highest =
        column.kind() == Column.Kind.DATE ? TimeRange.LATEST.toEpochMilli() : Long.MAX_VALUE;
    return descending
        ? Condition.between(column, lowest, Math.min(after.sortValue(), highest))
        : Condition.between(column, Math.max(after.sortValue(), lowest), highest);
  }

  Keyset startingAfter(EsqlRow row) {
    return new Keyset(sortColumn, descending, idColumn, idDescending, positionOf(row));
  }

  ListPosition positionOf(EsqlRow row) {
    return new ListPosition(row.number(sortColumn), row.text(idColumn));
  }

  public List<ListPosition> positionsOf(List<EsqlRow> rows) {
    return rows.stream().map(this::positionOf).toList();
  }

  private static String direction(boolean descending) {
    return descending ? "DESC" : "ASC";
  }
}
