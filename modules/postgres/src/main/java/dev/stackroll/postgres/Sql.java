package dev.stackroll.postgres;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.Problem;
import io.vertx.core.Expectation;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.SqlResult;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements inside a transaction, and converts instants, which the driver knows only as
 * offset times. {@link Database} has the same methods for a statement that stands alone.
 */
public final class Sql {
  private Sql() {}

  public static <T> Future<List<T>> query(
      SqlConnection transaction, String sql, Tuple arguments, Function<Row, T> reader) {
    return transaction
        .preparedQuery(sql)
        .execute(arguments)
        .map(rows -> rows.stream().map(reader).toList());
  }

  public static <T> Future<Optional<T>> queryFirst(
      SqlConnection transaction, String sql, Tuple arguments, Function<Row, T> reader) {
    return query(transaction, sql, arguments, reader).map(Sql::first);
  }

  /** Gives the number of rows that the statement changed or selected. */
  public static Future<Integer> count(SqlConnection transaction, String sql, Tuple arguments) {
    return transaction.preparedQuery(sql).execute(arguments).map(SqlResult::rowCount);
  }

  public static Future<Void> execute(SqlConnection transaction, String sql, Tuple arguments) {
    return transaction.preparedQuery(sql).execute(arguments).mapEmpty();
  }

  /** Makes {@link Future#expecting} fail with this problem if the result is not as required. */
  public static <T> Expectation<T> require(Expectation<T> condition, Problem otherwise) {
    return condition.wrappingFailure((result, failure) -> otherwise);
  }

  /**
   * Cuts a query short at the row that brings it to a size, so that the rest never leave
   * PostgreSQL. Each row gains the columns {@code bytes_so_far}, which includes its own size, and
   * {@code rows_found}, which includes the rows that were cut.
   *
   * @param rowBytes an expression on the query's columns
   * @param order a column that is unique
   */
  public static String upToBytes(long maxBytes, String query, String rowBytes, String order) {
    // The offset keeps PostgreSQL from working out each size twice.
    return """
        SELECT * FROM (SELECT *, sum(row_bytes) OVER (ORDER BY %3$s) AS bytes_so_far, count(*) OVER () AS rows_found
                       FROM (SELECT *, %2$s AS row_bytes FROM (%1$s) AS wanted OFFSET 0) AS sized) AS summed
        WHERE bytes_so_far - row_bytes < %4$d ORDER BY %3$s
        """
        .formatted(query, rowBytes, order, maxBytes);
  }

  /** Tells whether {@link #upToBytes} has left out any row. */
  public static boolean isCutShort(List<Row> rows) {
    return !rows.isEmpty() && rows.get(0).getLong("rows_found") > rows.size();
  }

  public static <T> Optional<T> first(List<T> rows) {
    return rows.stream().findFirst();
  }

  public static OffsetDateTime time(Instant instant) {
    return instant.atOffset(ZoneOffset.UTC);
  }

  public static @Nullable OffsetDateTime optionalTime(@Nullable Instant instant) {
    return instant == null ? null : time(instant);
  }

  public static Instant instant(Row row, String column) {
    return requireNonNull(optionalInstant(row, column), column);
  }

  public static @Nullable Instant optionalInstant(Row row, String column) {
    OffsetDateTime time = row.getOffsetDateTime(column);
    return time == null ? null : time.toInstant();
  }
}
