package dev.stackroll.maintenance.removal;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.sqlclient.Tuple;
import java.util.List;

/** Deletes from PostgreSQL in steps whose locks are brief. Table names and conditions are SQL. */
final class RowDeleter {
  private static final int BATCH_SIZE = 10_000;

  /** Each attempt waits a fifth of a second for its lock, and then lets those behind it pass. */
  private static final int DROP_ATTEMPTS = 10;

  private static final String DELETE_BATCH =
      """
      WITH gone AS (
        DELETE FROM %1$s WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM %1$s WHERE %2$s LIMIT %3$d FOR UPDATE SKIP LOCKED))
        RETURNING 1)
      SELECT count(*) FROM gone
      """;

  private static final String CLEAR_BATCH =
      """
      WITH cleared AS (
        UPDATE %1$s SET %2$s = NULL WHERE ctid = ANY(ARRAY(
          SELECT ctid FROM %1$s WHERE %2$s IS NOT NULL AND %3$s LIMIT %4$d FOR UPDATE SKIP LOCKED))
        RETURNING 1)
      SELECT count(*) FROM cleared
      """;

  private static final String DELETE_REST =
      "WITH gone AS (DELETE FROM %s WHERE %s RETURNING 1) SELECT count(*) FROM gone";

  private static final String SLICES =
      "SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent ="
          + " to_regclass($1) ORDER BY 1";

  /** This picks the rows of {@code stack_rollups} whose project is the first parameter. */
  static final String OF_PROJECTS_STACKS =
      "stack_id IN (SELECT id FROM stacks WHERE project_id = $1)";

  private final Database database;

  RowDeleter(Database database) {
    this.database = database;
  }

  /** Skips the rows that a writer holds, and so never waits for one. */
  long deleteUnlocked(String table, String condition, Tuple arguments) {
    return inBatches(DELETE_BATCH.formatted(table, condition, BATCH_SIZE), arguments);
  }

  /** Sets a column to null, and likewise skips the rows that a writer holds. */
  void clearUnlocked(String table, String column, String condition, Tuple arguments) {
    inBatches(CLEAR_BATCH.formatted(table, column, condition, BATCH_SIZE), arguments);
  }

  long deleteAll(String table, String condition, Tuple arguments) {
    return deleteUnlocked(table, condition, arguments)
        + count(DELETE_REST.formatted(table, condition), arguments);
  }

  List<RollupSlice> slices(long projectId, RollupTier tier) {
    return database
        .query(
            SLICES,
            Tuple.of(RollupSlice.parent(projectId, tier)),
            row -> RollupSlice.named(projectId, tier, row.getString(0)))
        .await();
  }

  /** Each table is dropped in a transaction of its own, since one can lock only so many tables. */
  void drop(String table) {
    for (int attempt = 0; attempt < DROP_ATTEMPTS; attempt++) {
      if (database
          .query("SELECT drop_rollup_table($1)", Tuple.of(table), row -> row.getBoolean(0))
          .await()
          .get(0)) {
        return;
      }
    }
    throw new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The table %s is in use. The next sweep drops it.".formatted(table));
  }

  private long inBatches(String sql, Tuple arguments) {
    long rows = 0;
    long batch;
    do {
      batch = count(sql, arguments);
      rows += batch;
    } while (batch == BATCH_SIZE);
    return rows;
  }

  private long count(String sql, Tuple arguments) {
    return database.query(sql, arguments, row -> row.getLong(0)).await().get(0);
  }
}
