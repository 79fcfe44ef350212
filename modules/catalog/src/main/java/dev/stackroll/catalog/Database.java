package dev.stackroll.catalog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClientOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  /** Frees the locks of a server that froze, or was cut off, in mid-transaction. */
  private static final Duration IDLE_TRANSACTION_TIMEOUT = Duration.ofSeconds(10);

  private static final int MAX_WAITERS = 4_096;

  /**
   * The write path's tables swing between empty and huge faster than their statistics follow, and a
   * scan planned for an empty table would stay cached. These settings leave only lookups by key.
   */
  private static final Map<String, String> PLAN_BY_KEY =
      Map.of(
          "enable_seqscan", "off",
          "enable_bitmapscan", "off",
          "enable_hashjoin", "off",
          "enable_mergejoin", "off",
          "enable_material", "off",
          "plan_cache_mode", "force_generic_plan");

  /** The lock keeps the seat from being taken away before the transaction ends. */
  private static final String HOLD_SEAT = "SELECT FROM nodes WHERE seat = $1 FOR KEY SHARE";

  private final Pool pool;
  private final @Nullable Long seat;

  /** The name shows in {@code pg_stat_activity}. */
  public Database(Vertx vertx, PostgresSettings settings, String name, int connections) {
    this(vertx, settings, name, connections, CONNECT_TIMEOUT, Map.of());
  }

  /**
   * A pool for statements that find all their rows by key. Join a growing table with {@code key =
   * ANY(ARRAY[value])}: after a plain {@code =}, the planner may still walk its whole index.
   *
   * @param patience how long a caller waits for a free connection
   */
  public static Database keyed(
      Vertx vertx, PostgresSettings settings, String name, int connections, Duration patience) {
    return new Database(vertx, settings, name, connections, patience, PLAN_BY_KEY);
  }

  private Database(
      Vertx vertx,
      PostgresSettings settings,
      String name,
      int connections,
      Duration patience,
      Map<String, String> planner) {
    PgConnectOptions options =
        settings
            .connectOptions()
            .setCachePreparedStatements(true)
            .setPreparedStatementCacheSqlFilter(sql -> true)
            .addProperty(
                "application_name",
                "stackroll-" + name + (settings.node() == null ? "" : " " + settings.node()))
            .addProperty("statement_timeout", millis(STATEMENT_TIMEOUT))
            .addProperty("idle_in_transaction_session_timeout", millis(IDLE_TRANSACTION_TIMEOUT))
            // An acknowledgement promises a durable commit, whatever the server's default.
            .addProperty("synchronous_commit", "on")
            // Claims and cuts rely on each statement seeing what was committed before it.
            .addProperty("default_transaction_isolation", "read committed")
            .addProperty("jit", "off");
    planner.forEach(options::addProperty);
    seat = settings.seat();
    pool =
        PgBuilder.pool()
            .using(vertx)
            .connectingTo(options)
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
                    .setConnectionTimeout((int) patience.toMillis())
                    .setConnectionTimeoutUnit(MILLISECONDS))
            .build();
  }

  /** Runs one statement in a transaction of its own. */
  public <T> Future<List<T>> query(String sql, Tuple arguments, Function<Row, T> reader) {
    Function<SqlConnection, Future<RowSet<Row>>> statement =
        connection -> connection.preparedQuery(sql).execute(arguments);
    return (seat == null
            ? pool.withConnection(statement).recover(Database::asStorageFailure)
            : transaction(statement))
        .map(rows -> rows.stream().map(reader).toList());
  }

  public Future<Void> execute(String sql, Tuple arguments) {
    return query(sql, arguments, row -> row).mapEmpty();
  }

  public <T> Future<T> transaction(Function<SqlConnection, Future<T>> work) {
    return pool.withTransaction(
            seat == null
                ? work
                : connection -> holdSeat(connection).compose(held -> work.apply(connection)))
        .recover(Database::asStorageFailure);
  }

  private Future<Void> holdSeat(SqlConnection transaction) {
    return transaction
        .preparedQuery(HOLD_SEAT)
        .execute(Tuple.of(seat))
        .compose(
            held ->
                held.size() > 0
                    ? Future.succeededFuture()
                    : Future.failedFuture(
                        new Problem(
                            Problem.Code.STORAGE_FAILURE,
                            "This node has lost its duties to another. Try again shortly.")));
  }

  /** A transaction that waits for all others that name the table, on any node. Readers go on. */
  public <T> Future<T> exclusively(String table, Function<SqlConnection, Future<T>> work) {
    return transaction(
        transaction ->
            transaction
                .preparedQuery("SELECT FROM pg_advisory_xact_lock($1::text::regclass::oid::bigint)")
                .execute(Tuple.of(table))
                .compose(locked -> work.apply(transaction)));
  }

  public Future<Void> ping() {
    return execute("SELECT 1", Tuple.tuple());
  }

  public Future<Void> close() {
    return pool.close();
  }

  private static String millis(Duration duration) {
    return Long.toString(duration.toMillis());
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
