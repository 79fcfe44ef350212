package dev.stackroll.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Tuple;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/**
 * Marks a schema as used by a server that runs on its own, so that no other starts beside it and
 * takes its lanes. It is an advisory lock, which PostgreSQL frees when the server's connection
 * ends. Safety does not rest on it, because the lanes' epochs still fence a server that lost it.
 */
public final class SingleServerLock {
  /** Frees the lock of a server whose machine vanished without closing the connection. */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

  /** Keeps the connection in use, and takes the lock again after PostgreSQL has restarted. */
  private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(5);

  private static final String TRY_LOCK =
      "SELECT pg_try_advisory_lock($1), set_config('idle_session_timeout', '%ds', false)"
          .formatted(IDLE_TIMEOUT.toSeconds());

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  private final Vertx vertx;
  private final Database connection;
  private final long key;
  private final long timer;
  private volatile Future<Boolean> held;

  private SingleServerLock(Vertx vertx, PostgresSettings postgres) {
    this.vertx = vertx;
    connection = new Database(vertx, postgres, "claim", 1);
    key = keyOf(postgres);
    held = lock();
    timer = vertx.setPeriodic(RENEWAL_INTERVAL.toMillis(), tick -> renew());
  }

  /** Every server calls this before it migrates, even a node of a cluster. It blocks. */
  public static void requireFree(PostgresSettings postgres) {
    try (Connection probe = postgres.connect();
        Statement statement = probe.createStatement()) {
      // PostgreSQL needs a moment to notice that a server has ended.
      statement.execute(
          "SET lock_timeout = '2s'; SELECT pg_advisory_xact_lock_shared(" + keyOf(postgres) + ")");
    } catch (SQLException e) {
      throw LOCK_NOT_AVAILABLE.equals(e.getSQLState()) ? inUse(postgres) : postgres.unusable(e);
    }
  }

  public static Future<SingleServerLock> take(Vertx vertx, PostgresSettings postgres) {
    var lock = new SingleServerLock(vertx, postgres);
    return lock.held
        .compose(
            taken -> taken ? Future.succeededFuture(lock) : Future.failedFuture(inUse(postgres)))
        .recover(failure -> lock.release().transform(released -> Future.failedFuture(failure)));
  }

  public Future<Void> release() {
    vertx.cancelTimer(timer);
    return connection.close();
  }

  private void renew() {
    if (held.isComplete()) {
      held = lock();
    }
  }

  private Future<Boolean> lock() {
    return connection
        .query(TRY_LOCK, Tuple.of(key), row -> row.getBoolean(0))
        .map(rows -> rows.get(0));
  }

  /** The key comes from the schema's name, since a new schema has no id yet. */
  private static long keyOf(PostgresSettings postgres) {
    return Hashing.sha256().hashString("stackroll " + postgres.schema(), UTF_8).asLong();
  }

  private static Problem inUse(PostgresSettings postgres) {
    return Problem.misconfigured(
        ("Another Stackroll server is using the schema '%s' at %s. Stop it first, set another"
                + " postgres.schema, or make both nodes of a cluster. If its machine has failed, wait"
                + " %d s.")
            .formatted(postgres.schema(), postgres, IDLE_TIMEOUT.toSeconds()));
  }
}
