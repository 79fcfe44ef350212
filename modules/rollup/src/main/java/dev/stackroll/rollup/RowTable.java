package dev.stackroll.rollup;

import com.google.common.collect.Lists;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Where one kind of row is stored. */
interface RowTable<R extends Row<R>> {
  /** Keeps each statement's memory and time small, however large the flush. */
  int ROWS_PER_STATEMENT = 2_000;

  Class<R> kind();

  /** The order in which rows are locked. */
  Comparator<R> order();

  /** Adds each delta to its stored row, in bulk. */
  Future<Void> add(SqlConnection transaction, List<R> deltas, Instant now);

  /** Adds those of the deltas that are of this table's kind. */
  default Future<Void> addAll(SqlConnection transaction, Rows deltas, Instant now) {
    List<R> sorted = deltas.ofKind(kind()).stream().sorted(order()).toList();
    Future<Void> written = Future.succeededFuture();
    for (List<R> some : Lists.partition(sorted, ROWS_PER_STATEMENT)) {
      written = written.compose(previous -> add(transaction, some, now));
    }
    return written;
  }
}
