package dev.stackroll.rollup.writer;

import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.blocks.BlockEditor;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.rows.RollupRow;
import dev.stackroll.rollup.rows.RowDeltas;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Adds the analytics rows that a backfill has built, while the writers go on. */
public final class BackfillRowWriter {
  private final Database database;

  /** The database should be a pool {@linkplain Database#forKeyLookups for key lookups}. */
  public BackfillRowWriter(Database database) {
    this.database = database;
  }

  /**
   * Merging takes long, so call this from a worker verticle.
   *
   * @param recordProgress runs first in the same transaction, and fails if these rows were added
   *     before
   */
  public Future<Void> add(HitRowBuilder hits, Function<SqlConnection, Future<?>> recordProgress) {
    var rows = new RowDeltas();
    hits.forEach(rows::add);
    List<Integer> partitions = rows.keys().stream().map(RollupRow.Key::partition).toList();
    return database.transaction(
        transaction ->
            recordProgress
                .apply(transaction)
                .compose(recorded -> BlockEditor.lock(transaction, partitions))
                .compose(held -> new HitRowTable().addAll(transaction, rows, Instant.EPOCH)));
  }
}
