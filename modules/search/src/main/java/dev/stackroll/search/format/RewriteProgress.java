package dev.stackroll.search.format;

import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Optional;

/** Records in PostgreSQL how far the stored events have been rewritten for each format. */
public record RewriteProgress(Database database) {
  /** The last event that a rewrite has dealt with, in the order of dates and then of ids. */
  record LastEvent(long dateMillis, String id) {}

  /**
   * Tells whether every stored event has the fields that the format added. Until then, a read of
   * such a field must work it out in another way, or warn that old events lack it.
   */
  public Future<Boolean> isFinished(int format) {
    return database
        .query(
            "SELECT FROM index_rewrites WHERE format = $1 AND finished",
            Tuple.of(format),
            row -> row)
        .map(rows -> !rows.isEmpty());
  }

  Future<Optional<LastEvent>> lastEvent(int format) {
    return database
        .query(
            "SELECT last_date, last_id FROM index_rewrites WHERE format = $1 AND NOT finished",
            Tuple.of(format),
            row -> new LastEvent(row.getLong("last_date"), row.getString("last_id")))
        .map(Sql::first);
  }

  Future<Void> advance(int format, LastEvent last) {
    return database.execute(
        """
        INSERT INTO index_rewrites (format, last_date, last_id) VALUES ($1, $2, $3)
        ON CONFLICT (format) DO UPDATE SET last_date = $2, last_id = $3
        """,
        Tuple.of(format, last.dateMillis(), last.id()));
  }

  Future<Void> finish(int format) {
    return database.execute(
        """
        INSERT INTO index_rewrites (format, finished) VALUES ($1, true)
        ON CONFLICT (format) DO UPDATE SET finished = true, last_date = NULL, last_id = NULL
        """,
        Tuple.of(format));
  }

  Future<Void> restartAllAfter(int format) {
    return database.execute("DELETE FROM index_rewrites WHERE format > $1", Tuple.of(format));
  }
}
