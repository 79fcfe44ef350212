package dev.stackroll.maintenance.removal;

import dev.stackroll.postgres.Database;
import io.vertx.sqlclient.Tuple;

/** Deletes from PostgreSQL in steps whose locks are brief. Table names and conditions are SQL. */
record RowDeleter(Database database) {
  private static final int BATCH_SIZE = 10_000;

  /** The format arguments are a table, a condition and the size of a batch. */
  private static final String UNLOCKED_BATCH =
      "ctid = ANY(ARRAY(SELECT ctid FROM %s WHERE %s LIMIT %d FOR UPDATE SKIP LOCKED))";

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
