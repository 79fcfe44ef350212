package dev.stackroll.rollup.writer;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.HitRow;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.rows.RollupRow;
import dev.stackroll.rollup.rows.RowDeltas;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Adds the analytics rows that a backfill has built, while the writers go on. */
public final class BackfillRowWriter {
  private static final String LOCK =
      "SELECT id FROM partitions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";

  private final Database database;
  private final SliceCreator slices;

  /** The database should be a pool {@linkplain Database#forKeyLookups for key lookups}. */
  public BackfillRowWriter(Database database) {
    this.database = database;
    this.slices = new SliceCreator(database);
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
    List<Integer> partitions =
        rows.keys().stream().map(RollupRow.Key::partition).distinct().toList();
    Tuple locked = ColumnArrays.of(partitions).integer(id -> id).tuple();
    Function<SqlConnection, Future<Void>> write =
        transaction ->
            recordProgress
                .apply(transaction)
                .compose(recorded -> transaction.preparedQuery(LOCK).execute(locked))
                .compose(held -> new HitRowTable().addAll(transaction, rows, Instant.EPOCH));
    return slices.write(rows.ofKind(HitRow.class).stream(), () -> database.transaction(write));
  }
}
