package dev.stackroll.maintenance.backfill;

import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;

/** Deletes the rows of dropped definitions. No query reads them, so this only frees space. */
record DroppedRowsCleaner(Database database, Database ownPool, WritePath writePath) {
  private static final int ROWS_PER_STEP = 10_000;

  private static final String ALL =
      """
      SELECT project_id, definition, flushed FROM dropped_definitions JOIN projects ON id = project_id
      WHERE NOT deleted
      """;
  private static final String MARK_FLUSHED =
      "UPDATE dropped_definitions SET flushed = true WHERE project_id = $1 AND definition = $2";
  private static final String FORGET =
      "DELETE FROM dropped_definitions WHERE project_id = $1 AND definition = $2";
  private static final String SLICES =
      """
      SELECT inhrelid::regclass::text FROM unnest($1::text[]) AS parent
      JOIN pg_inherits ON inhparent = to_regclass(parent)
      """;

  /** The format argument is a table's name. */
  private static final String DELETE =
      "DELETE FROM %1$s WHERE ctid = ANY(ARRAY(SELECT ctid FROM %1$s WHERE definition = $1 LIMIT $2))";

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
    Tuple tiers =
        ColumnArrays.of(List.of(RollupTier.values()))
            .text(tier -> RollupSlice.parent(dropped.projectId(), tier))
            .tuple();
    return ownPool
        .query(SLICES, tiers, row -> row.getString(0))
        .compose(slices -> deleteSome(dropped, slices))
        .compose(
            room -> room > 0 ? ownPool.execute(FORGET, dropped.key()) : Future.succeededFuture());
  }

  /** Returns how many more rows the step could have deleted. */
  private Future<Long> deleteSome(Dropped dropped, List<String> slices) {
    Future<Long> left = Future.succeededFuture((long) ROWS_PER_STEP);
    for (String slice : slices) {
      left =
          left.compose(
              room -> room == 0 ? Future.succeededFuture(room) : deleteFrom(slice, dropped, room));
    }
    return left;
  }

  private Future<Long> deleteFrom(String slice, Dropped dropped, long room) {
    return ownPool
        .count(DELETE.formatted(slice), Tuple.of(dropped.definition(), room))
        .map(deleted -> room - deleted);
  }
}
