package dev.stackroll.maintenance.removal;

import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RollupSlice;
import io.vertx.sqlclient.Tuple;
import java.util.List;

/** Deletes from PostgreSQL in steps whose locks are brief. Table names and conditions are SQL. */
record RowDeleter(Database database) {
  private static final int BATCH_SIZE = 10_000;

  /** Each attempt waits a fifth of a second for its lock, and then lets those behind it pass. */
  private static final int DROP_ATTEMPTS = 10;

  /** The format arguments are a table, a condition and the size of a batch. */
  private static final String UNLOCKED_BATCH =
      "ctid = ANY(ARRAY(SELECT ctid FROM %s WHERE %s LIMIT %d FOR UPDATE SKIP LOCKED))";

  private static final String DROP = "SELECT drop_rollup_table($1)";
  private static final String SLICES =
      "SELECT relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent ="
          + " to_regclass($1) ORDER BY 1";

  /** This picks the rows of {@code stack_rollups} whose project is the first parameter. */
  static final String OF_PROJECTS_STACKS =
      "stack_id IN (SELECT id FROM stacks WHERE project_id = $1)";

  /** Skips the rows that a writer holds, and so never waits for one. */
  long deleteUnlocked(String table, String condition, Tuple arguments) {
    return inBatches("DELETE FROM " + table, table, condition, arguments);
  }

  /** Sets a column to null, and likewise skips the rows that a writer holds. */
  void clearUnlocked(String table, String column, String condition, Tuple arguments) {
    String update = "UPDATE %s SET %s = NULL".formatted(table, column);
    inBatches(update, table, column + " IS NOT NULL AND " + condition, arguments);
  }

  long deleteAll(String table, String condition, Tuple arguments) {
    return deleteUnlocked(table, condition, arguments)
        + database.count("DELETE FROM %s WHERE %s".formatted(table, condition), arguments).await();
  }

  List<RollupSlice> slices(long projectId, RollupTier tier) {
    Tuple parent = Tuple.of(RollupSlice.parent(projectId, tier));
    List<String> tables = database.query(SLICES, parent, row -> row.getString(0)).await();
    return tables.stream().map(table -> RollupSlice.named(projectId, tier, table)).toList();
  }

  /** Each table is dropped in a transaction of its own, since one can lock only so many tables. */
  void drop(String table) {
    for (int attempt = 0; attempt < DROP_ATTEMPTS; attempt++) {
      if (database.query(DROP, Tuple.of(table), row -> row.getBoolean(0)).await().get(0)) {
        return;
      }
    }
    throw new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The table %s is in use. The next sweep drops it.".formatted(table));
  }

  private long inBatches(String command, String table, String condition, Tuple arguments) {
    String sql = command + " WHERE " + UNLOCKED_BATCH.formatted(table, condition, BATCH_SIZE);
    long rows = 0;
    long batch;
    do {
      batch = database.count(sql, arguments).await();
      rows += batch;
    } while (batch == BATCH_SIZE);
    return rows;
  }
}
