package dev.stackroll.rollup.writer;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.sketch.UserSketch;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.SqlConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Adds deltas' users to the stored sketches in Java, which is safe because the transaction holds
 * the lock of each row's partition.
 */
final class StoredUserSketches {
  private StoredUserSketches() {}

  /**
   * Returns the sketch to store for each delta that changes one.
   *
   * @param read selects each stored row's position among the keys, from 1, and its sketch
   */
  static <R> Future<Map<R, byte[]>> merge(
      SqlConnection transaction,
      String read,
      List<R> deltas,
      Function<List<R>, ColumnArrays<R>> keys,
      Function<R, UserSketch> users) {
    List<R> withUsers = deltas.stream().filter(delta -> !users.apply(delta).isEmpty()).toList();
    if (withUsers.isEmpty()) {
      return Future.succeededFuture(Map.of());
    }
    return Sql.query(transaction, read, keys.apply(withUsers).tuple(), row -> row)
        .map(
            found -> {
              Buffer[] stored = new Buffer[withUsers.size()];
              found.forEach(row -> stored[row.getInteger(0) - 1] = row.getBuffer(1));
              Map<R, byte[]> changed = new HashMap<>();
              for (int i = 0; i < stored.length; i++) {
                byte[] sum = users.apply(withUsers.get(i)).addedTo(stored[i]);
                if (sum != null) {
                  changed.put(withUsers.get(i), sum);
                }
              }
              return changed;
            });
  }
}
