package dev.stackroll.rollup.writer;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Creates the slices that rows are about to go into. It is thread-safe. */
final class SliceCreator {
  private static final String OPEN = "SELECT FROM open_rollup_slice($1, $2, $3, $4)";

  private static final String UNDEFINED_TABLE = "42P01";

  /** Far fewer slices are written at once. A forgotten one costs a statement. */
  private static final int MAX_REMEMBERED = 10_000;

  private final Database database;
  private final Cache<RollupSlice, Boolean> open =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  SliceCreator(Database database) {
    this.database = database;
  }

  /** Runs the transaction that writes the rows, once their slices are there. */
  <T> Future<T> write(Stream<HitRow> rows, Supplier<Future<T>> transaction) {
    List<RollupSlice> slices = rows.map(row -> row.key().slice()).distinct().toList();
    Supplier<Future<T>> attempt = () -> open(slices).compose(opened -> transaction.get());
    return attempt
        .get()
        .recover(
            failure -> {
              // Expiry may have dropped a slice that a longer retention now needs again.
              open.invalidateAll();
              return lacksTable(failure) ? attempt.get() : Future.failedFuture(failure);
            });
  }

  private static boolean lacksTable(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof PgException refusal
                    && UNDEFINED_TABLE.equals(refusal.getSqlState()));
  }

  /** Each slice commits by itself, so that no writer waits for another's transaction. */
  private Future<Void> open(List<RollupSlice> slices) {
    Future<Void> opened = Future.succeededFuture();
    for (RollupSlice slice : slices) {
      if (open.getIfPresent(slice) == null) {
        Tuple arguments =
            Tuple.of(RollupSlice.parent(slice.projectId(), slice.tier()), slice.table())
                .addLocalDate(slice.start())
                .addLocalDate(slice.end());
        opened =
            opened
                .compose(previous -> database.execute(OPEN, arguments))
                .onSuccess(done -> open.put(slice, true));
      }
    }
    return opened;
  }
}
