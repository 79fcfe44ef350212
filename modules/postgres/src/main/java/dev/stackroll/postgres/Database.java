package dev.stackroll.postgres;

import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClientOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool of connections, which any verticle may use. Whatever goes wrong in the driver or
 * the server comes out as a storage failure, after which a commit may or may not have happened.
 */
public final class Database {
  /** This is short, so that an outage gives a quick 503. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(30);

  /** Frees a connection whose peer vanished without closing it. */
  private static final Duration READ_IDLE_TIMEOUT = STATEMENT_TIMEOUT.plusSeconds(5);

  /** Frees the locks of a server that froze, or was cut off, in mid-transaction. */
  private static final Duration IDLE_TRANSACTION_TIMEOUT = Duration.ofSeconds(10);

  private static final int MAX_WAITERS = 4_096;

  /** These error codes say that the server is shutting down, starting or recovering. */
  private static final String NOT_RUNNING_CODES = "57P";

  /**
   * The write path's tables swing between empty and huge faster than their statistics follow, and a
   * scan planned for an empty table would stay cached. These settings leave only lookups by key.
   */
  private static final Map<String, String> KEY_LOOKUPS_ONLY =
      Map.of(
          "enable_seqscan", "off",
          "enable_bitmapscan", "off",
          "enable_hashjoin", "off",
          "enable_mergejoin", "off",
          "enable_material", "off",
          "plan_cache_mode", "force_generic_plan");

  /** The lock keeps the seat from being taken away before the transaction ends. */
  private static final String LOCK_SEAT = "SELECT FROM nodes WHERE seat = $1 FOR KEY SHARE";

  private final Pool pool;
  private final @Nullable Long seat;

  /** The name shows in {@code pg_stat_activity}. */
  public Database(Vertx vertx, PostgresSettings settings, String name, int connections) {
    this(vertx, settings, name, connections, CONNECT_TIMEOUT, READ_IDLE_TIMEOUT, Map.of());
  }

  /** Opens a pool of one connection, which is replaced once it has been silent for so long. */
  public static Database forPings(Vertx vertx, PostgresSettings settings, Duration maxSilence) {
    return new Database(vertx, settings, "ping", 1, maxSilence, maxSilence, Map.of());
  }

  /**
   * Opens a pool for statements that find all their rows by key. Join a growing table with {@code
   * key = ANY(ARRAY[value])}: after a plain {@code =}, the planner may still walk its whole index.
   */
  public static Database forKeyLookups(
      Vertx vertx, PostgresSettings settings, String name, int connections, Duration maxPoolWait) {
    return new Database(
        vertx, settings, name, connections, maxPoolWait, READ_IDLE_TIMEOUT, KEY_LOOKUPS_ONLY);
  }

  private Database(
      Vertx vertx,
      PostgresSettings settings,
      String name,
      int connections,
      Duration maxPoolWait,
      Duration maxSilence,
      Map<String, String> plannerSettings) {
    PgConnectOptions session = sessionOptions(settings, name);
    plannerSettings.forEach(session::addProperty);
    var socket =
        new NetClientOptions()
            .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
            .setReadIdleTimeout((int) maxSilence.toSeconds());
    var limits =
        new PoolOptions()
            .setMaxSize(connections)
            .setMaxWaitQueueSize(MAX_WAITERS)
            .setIdleTimeout((int) STATEMENT_TIMEOUT.toMillis())
            .setIdleTimeoutUnit(MILLISECONDS)
            .setConnectionTimeout((int) maxPoolWait.toMillis())
            .setConnectionTimeoutUnit(MILLISECONDS);
    pool = PgBuilder.pool().using(vertx).connectingTo(session).with(socket).with(limits).build();
    seat = settings.seat();
  }

  private static PgConnectOptions sessionOptions(PostgresSettings settings, String name) {
    String node = settings.node() == null ? "" : " " + settings.node();
    return settings
        .connectOptions()
        .setCachePreparedStatements(true)
        .setPreparedStatementCacheSqlFilter(sql -> true)
        .addProperty("application_name", "stackroll-" + name + node)
        .addProperty("statement_timeout", millis(STATEMENT_TIMEOUT))
        .addProperty("idle_in_transaction_session_timeout", millis(IDLE_TRANSACTION_TIMEOUT))
        // An acknowledgement promises a durable commit, whatever the server's default.
        .addProperty("synchronous_commit", "on")
        // The write path relies on each statement seeing what was committed before it.
        .addProperty("default_transaction_isolation", "read committed")
        .addProperty("jit", "off");
  }

  /** Runs one statement in a transaction of its own. */
  public <T> Future<List<T>> query(String sql, Tuple arguments, Function<Row, T> reader) {
    return run(sql, arguments).map(rows -> rows.stream().map(reader).toList());
  }

  public <T> Future<Optional<T>> queryFirst(String sql, Tuple arguments, Function<Row, T> reader) {
    return query(sql, arguments, reader).map(Sql::first);
  }

  /** Gives the number of rows that the statement changed or selected. */
  public Future<Integer> count(String sql, Tuple arguments) {
    return run(sql, arguments).map(RowSet::rowCount);
  }

  public Future<Void> execute(String sql, Tuple arguments) {
    return run(sql, arguments).mapEmpty();
  }

  private Future<RowSet<Row>> run(String sql, Tuple arguments) {
    Function<SqlConnection, Future<RowSet<Row>>> statement =
        connection -> connection.preparedQuery(sql).execute(arguments);
    return seat == null
        ? pool.withConnection(statement).recover(Database::asStorageFailure)
        : transaction(statement);
  }

  public <T> Future<T> transaction(Function<SqlConnection, Future<T>> work) {
    Function<SqlConnection, Future<T>> fenced =
        seat == null
            ? work
            : connection -> lockSeat(connection).compose(held -> work.apply(connection));
    return pool.withTransaction(fenced).recover(Database::asStorageFailure);
  }

  private Future<Void> lockSeat(SqlConnection transaction) {
    return Sql.count(transaction, LOCK_SEAT, Tuple.of(seat))
        .compose(held -> held > 0 ? Future.succeededFuture() : Future.failedFuture(seatLost()));
  }

  public static Problem seatLost() {
    return new Problem(
        STORAGE_FAILURE, "This node has lost its singleton jobs to another. Try again shortly.");
  }

  /**
   * Runs a transaction that takes turns with all others that name this table, on any node. It holds
   * an advisory lock, so plain reads and writes of the table do not wait.
   */
  public <T> Future<T> exclusively(String table, Function<SqlConnection, Future<T>> work) {
    String lock = "SELECT FROM pg_advisory_xact_lock($1::text::regclass::oid::bigint)";
    return transaction(
        connection ->
            Sql.execute(connection, lock, Tuple.of(table))
                .compose(locked -> work.apply(connection)));
  }

  public Future<Void> ping() {
    return execute("SELECT 1", Tuple.tuple());
  }

  /** A server that refuses a new connection, as when it is full, still serves the open ones. */
  public Future<Void> requireAnswer() {
    return ping()
        .recover(
            failure ->
                failure.getCause() instanceof PgException refusal
                        && !refusal.getSqlState().startsWith(NOT_RUNNING_CODES)
                    ? Future.succeededFuture()
                    : Future.failedFuture(failure));
  }

  public Future<Void> close() {
    return pool.close();
  }

  private static String millis(Duration duration) {
    return Long.toString(duration.toMillis());
  }

  private static <T> Future<T> asStorageFailure(Throwable failure) {
    String message = "PostgreSQL failed: %s. Try again shortly.".formatted(failure.getMessage());
    return Future.failedFuture(
        failure instanceof Problem ? failure : new Problem(STORAGE_FAILURE, message, failure));
  }
}
