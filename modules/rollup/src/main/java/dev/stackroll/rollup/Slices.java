package dev.stackroll.rollup;

import com.google.common.cache.CacheBuilder;
import dev.stackroll.catalog.Database;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.stream.Stream;

/** Makes the slices that rows are about to go into. Thread-safe. */
final class Slices {
  private static final String OPEN = "SELECT FROM open_rollup_slice($1, $2, $3, $4)";

  /** Far more than are written at once. A forgotten one costs a statement. */
  private static final int MAX_REMEMBERED = 10_000;

  private final Database database;
  private final com.google.common.cache.Cache<Slice, Boolean> open =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  Slices(Database database) {
    this.database = database;
  }

  /** Each commits by itself, so that no writer waits for another's transaction to see it. */
  Future<Void> openFor(Stream<HitRow> rows) {
    Future<Void> opened = Future.succeededFuture();
    for (Slice slice : rows.map(row -> row.key().slice()).distinct().toList()) {
      if (open.getIfPresent(slice) == null) {
        Tuple arguments =
            Tuple.of(Slice.parent(slice.projectId(), slice.tier()), slice.table())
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

  /** Call after a failed write, since expiry may have dropped a slice. */
  void forget() {
    open.invalidateAll();
  }
}
