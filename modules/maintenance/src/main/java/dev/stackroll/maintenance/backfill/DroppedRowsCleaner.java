package dev.stackroll.maintenance.backfill;

import dev.stackroll.ingest.WritePath;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.blocks.BlockEditor;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;

/** Deletes the rows of dropped definitions. No query reads them, so this only frees space. */
record DroppedRowsCleaner(Database database, Database ownPool, WritePath writePath) {
  private static final int BLOCKS_PER_STEP = 2_000;

  private static final String ALL =
      """
      SELECT project_id, definition, flushed FROM dropped_definitions JOIN projects ON id = project_id
      WHERE NOT deleted
      """;
  private static final String MARK_FLUSHED =
      "UPDATE dropped_definitions SET flushed = true WHERE project_id = $1 AND definition = $2";
  private static final String FORGET =
      "DELETE FROM dropped_definitions WHERE project_id = $1 AND definition = $2";
  private static final String DELETE =
      """
      DELETE FROM hit_blocks WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM hit_blocks WHERE project_id = $1 AND definition = $2 LIMIT $3))
      """;

  private record Dropped(long projectId, int definition, boolean flushed) {
    Tuple key() {
      return Tuple.of(projectId, definition);
    }
  }

  Future<List<MaintenanceJob>> jobs() {
    return database.query(ALL, Tuple.tuple(), this::job);
  }

  private MaintenanceJob job(Row row) {
    var dropped = new Dropped(row.getLong(0), row.getInteger(1), row.getBoolean(2));
    return new MaintenanceJob(
        "Deleting the rows", dropped.projectId(), dropped.definition(), () -> step(dropped));
  }

  private Future<Void> step(Dropped dropped) {
    if (!dropped.flushed()) {
      // Events that wait in the journal are still counted under the rules that accepted them.
      return writePath.flush().compose(flushed -> ownPool.execute(MARK_FLUSHED, dropped.key()));
    }
    return ownPool
        .count(DELETE, dropped.key().addInteger(BLOCKS_PER_STEP))
        .compose(
            deleted ->
                deleted == 0
                    ? ownPool.transaction(transaction -> forget(transaction, dropped))
                    : Future.succeededFuture());
  }

  /** A sweep that was trimming a block may have written it back, and holds a lock until it has. */
  private static Future<Void> forget(SqlConnection transaction, Dropped dropped) {
    return BlockEditor.lock(transaction, WriteRouting.ALL_PARTITIONS)
        .compose(
            locked -> Sql.execute(transaction, DELETE, dropped.key().addInteger(Integer.MAX_VALUE)))
        .compose(deleted -> Sql.execute(transaction, FORGET, dropped.key()));
  }
}
