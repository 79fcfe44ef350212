package dev.stackroll.rollup.writer;

import com.google.common.collect.Lists;
import dev.stackroll.rollup.rows.RollupRow;
import dev.stackroll.rollup.rows.RowDeltas;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Writes one kind of row to its table in PostgreSQL. */
abstract class RowTable<R extends RollupRow<R>> {
  /** This keeps each statement's memory and time small, however large the flush. */
  static final int ROWS_PER_STATEMENT = 2_000;

  private final Class<R> kind;
  private final Comparator<R> lockOrder;

  RowTable(Class<R> kind, Comparator<R> lockOrder) {
    this.kind = kind;
    this.lockOrder = lockOrder;
  }

  /** Adds each delta to its stored row, in bulk. */
  abstract Future<Void> add(SqlConnection transaction, List<R> deltas, Instant now);

  /** Adds those of the deltas that are of this table's kind. */
  Future<Void> addAll(SqlConnection transaction, RowDeltas deltas, Instant now) {
    List<R> sorted = deltas.ofKind(kind).stream().sorted(lockOrder).toList();
    Future<Void> written = Future.succeededFuture();
    for (List<R> some : Lists.partition(sorted, ROWS_PER_STATEMENT)) {
      written = written.compose(previous -> add(transaction, some, now));
    }
    return written;
  }
}
