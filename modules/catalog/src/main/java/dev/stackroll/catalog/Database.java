package dev.stackroll.catalog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClientOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * A bounded pool of connections, usable from any verticle. Whatever goes wrong in the driver or the
 * server comes out as a storage failure, after which a commit may or may not have happened.
 */
public final class Database {
  /** Short, so that an outage is a quick 503. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(30);

  /** Frees a connection whose peer vanished without closing it. */
  private static final Duration SILENCE_TIMEOUT = STATEMENT_TIMEOUT.plusSeconds(5);

  private static final int MAX_WAITERS = 4_096;

  private final Pool pool;

  /** The name shows in {@code pg_stat_activity}. */
  public Database(Vertx vertx, PostgresSettings settings, String name, int connections) {
    String timeoutMillis = Long.toString(STATEMENT_TIMEOUT.toMillis());
    pool =
        PgBuilder.pool()
            .using(vertx)
            .connectingTo(
                settings
                    .connectOptions()
                    .setCachePreparedStatements(true)
                    .setPreparedStatementCacheSqlFilter(sql -> true)
                    .addProperty("application_name", "stackroll-" + name)
                    .addProperty("statement_timeout", timeoutMillis)
                    .addProperty("idle_in_transaction_session_timeout", timeoutMillis)
                    // An acknowledgement promises a durable commit, whatever the server's default.
                    .addProperty("synchronous_commit", "on")
                    .addProperty("jit", "off"))
            .with(
                new NetClientOptions()
                    .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                    .setReadIdleTimeout((int) SILENCE_TIMEOUT.toSeconds()))
            .with(
                new PoolOptions()
                    .setMaxSize(connections)
                    .setMaxWaitQueueSize(MAX_WAITERS)
                    .setIdleTimeout((int) STATEMENT_TIMEOUT.toMillis())
                    .setIdleTimeoutUnit(MILLISECONDS)
                    .setConnectionTimeout((int) CONNECT_TIMEOUT.toMillis())
                    .setConnectionTimeoutUnit(MILLISECONDS))
            .build();
  }

  /** Runs one statement in a transaction of its own. */
  public <T> Future<List<T>> query(String sql, Tuple arguments, Function<Row, T> reader) {
    return pool.withConnection(connection -> connection.preparedQuery(sql).execute(arguments))
        .recover(Database::asStorageFailure)
        .map(rows -> rows.stream().map(reader).toList());
  }

  public Future<Void> execute(String sql, Tuple arguments) {
    return query(sql, arguments, row -> row).mapEmpty();
  }

  public <T> Future<T> transaction(Function<SqlConnection, Future<T>> work) {
    return pool.withTransaction(work).recover(Database::asStorageFailure);
  }

  public Future<Void> ping() {
    return execute("SELECT 1", Tuple.tuple());
  }

  public Future<Void> close() {
    return pool.close();
  }

  private static <T> Future<T> asStorageFailure(Throwable failure) {
    return Future.failedFuture(
        failure instanceof Problem
            ? failure
            : new Problem(
                Problem.Code.STORAGE_FAILURE,
                "PostgreSQL failed: %s. Try again shortly.".formatted(failure.getMessage()),
                failure));
  }
}
