package dev.stackroll.rollup;

import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Database;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Adds rows from outside the journal, as backfill does, while the writers go on. */
public final class RebuiltRows {
  private static final String LOCK =
      "SELECT id FROM partitions WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE";

  private final Database database;
  private final Slices slices;

  /** The database should be a {@linkplain Database#keyed keyed} one. */
  public RebuiltRows(Database database) {
    this.database = database;
    this.slices = new Slices(database);
  }

  /**
   * Heavy: call it from a worker verticle.
   *
   * @param first runs in the same transaction. It records the progress, and fails if these rows
   *     were added before.
   */
  public Future<Void> add(HitRows hits, Function<SqlConnection, Future<?>> first) {
    var rows = new Rows();
    hits.forEach(rows::add);
    List<Integer> partitions = rows.keys().stream().map(Row.Key::partition).distinct().toList();
    return slices.write(
        rows.ofKind(HitRow.class).stream(),
        () ->
            database.transaction(
                transaction ->
                    first
                        .apply(transaction)
                        .compose(
                            recorded ->
                                transaction
                                    .preparedQuery(LOCK)
                                    .execute(Columns.of(partitions).integer(id -> id).tuple()))
                        .compose(
                            locked -> new HitRowTable().addAll(transaction, rows, Instant.EPOCH))));
  }
}
