package dev.stackroll.cluster;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stores the leases of a cluster's nodes. Leases run by PostgreSQL's clock, so no two nodes can
 * disagree about one. A node that holds a lease has a numbered <i>seat</i>.
 */
public record NodeLeases(Database database) {
  /** This outlasts a long garbage collection, and leaves half of the promised 15 s to take over. */
  public static final Duration LEASE = Duration.ofSeconds(7);

  /** Says how much work a node offers to take, and where its event bus listens. */
  public record Node(
      String id, String busHost, int busPort, boolean queries, int workers, int writers) {}

  /** All nodes of a cluster must have the same setup. */
  public record Setup(String version, String indices, String adminTokenHash) {}

  public record Seat(long number, Node node, Setup setup, boolean expired) {}

  /**
   * The cluster at one moment.
   *
   * @param changes counts the changes to cached rows, which each node must notice
   * @param seats oldest first
   */
  public record Roster(long term, long changes, List<Seat> seats) {
    public Optional<Seat> seatOf(String id) {
      return seats.stream().filter(seat -> seat.node().id().equals(id)).findFirst();
    }

    /** Assigns workers and writers to nodes. Every node gets the same from the same roster. */
    public ClusterLayout layoutFor(String self) {
      return new ClusterLayout(
          term,
          self,
          seats.stream().collect(toUnmodifiableMap(seat -> seat.node().id(), Seat::number)),
          roundRobin(Node::workers),
          roundRobin(Node::writers),
          nodes().filter(Node::queries).map(Node::id).toList());
    }

    /**
     * Slots are dealt in turn, oldest node first, so every node gets some even if over 64 are
     * offered.
     */
    private List<String> roundRobin(ToIntFunction<Node> offered) {
      return IntStream.range(0, ClusterLayout.MAX_WORKERS_OR_WRITERS)
          .boxed()
          .flatMap(turn -> nodes().filter(node -> offered.applyAsInt(node) > turn))
          .map(Node::id)
          .limit(ClusterLayout.MAX_WORKERS_OR_WRITERS)
          .toList();
    }

    private Stream<Node> nodes() {
      return seats.stream().map(Seat::node);
    }
  }

  private static final Duration DISCONNECT_WAIT = Duration.ofSeconds(1);

  private static final String EXPIRY =
      "clock_timestamp() + interval '%d seconds'".formatted(LEASE.toSeconds());

  private static final String RENEW =
      "UPDATE nodes SET expires_at = %s WHERE id = $1".formatted(EXPIRY);

  private static final String JOIN =
      """
      INSERT INTO nodes (id, bus_host, bus_port, queries, workers, writers,
        version, indices, admin_token_hash, expires_at)
      SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, %s
      WHERE NOT EXISTS (SELECT FROM nodes WHERE (version, indices, admin_token_hash) <> ($7, $8, $9))
      RETURNING seat
      """
          .formatted(EXPIRY);

  private static final String READ =
      """
      SELECT term, changes, nodes.*, expires_at < clock_timestamp() AS expired
      FROM cluster LEFT JOIN nodes ON true ORDER BY seat
      """;

  /** A frozen node's transactions would otherwise keep their locks, one timeout after another. */
  private static final String DISCONNECT =
      """
      WITH theirs AS MATERIALIZED (
        SELECT pid FROM pg_stat_activity JOIN nodes ON application_name LIKE 'stackroll-% ' || id
        WHERE expires_at < clock_timestamp() AND usename = session_user AND pid <> pg_backend_pid())
      SELECT pg_terminate_backend(pid, $1) FROM theirs
      """;

  /** A locked seat still has a transaction of its singleton jobs open, so a later try evicts it. */
  private static final String EVICT =
      """
      DELETE FROM nodes WHERE seat = ANY(ARRAY(
        SELECT seat FROM nodes WHERE expires_at < clock_timestamp() FOR UPDATE SKIP LOCKED))
      """;

  /** Gives false if the node has no seat. An expired lease is renewed unless it was evicted. */
  public Future<Boolean> renew(String id) {
    return database.count(RENEW, Tuple.of(id)).map(renewed -> renewed > 0);
  }

  /** Gives false if a node with another setup has a seat. */
  public Future<Boolean> join(Node node, Setup setup) {
    Tuple values =
        Tuple.of(
            node.id(),
            node.busHost(),
            node.busPort(),
            node.queries(),
            node.workers(),
            node.writers(),
            setup.version(),
            setup.indices(),
            setup.adminTokenHash());
    return database
        .exclusively("nodes", transaction -> Sql.count(transaction, JOIN, values))
        .map(joined -> joined > 0);
  }

  public Future<Void> leave(String id) {
    return database.execute("DELETE FROM nodes WHERE id = $1", Tuple.of(id));
  }

  /** Ends the connections of the nodes whose leases have run out, and takes their seats away. */
  public Future<Void> evictExpired() {
    // The first statement signals all connections without waiting, because the second waits for
    // them one after another.
    return database
        .execute(DISCONNECT, Tuple.of(0L))
        .compose(told -> database.execute(DISCONNECT, Tuple.of(DISCONNECT_WAIT.toMillis())))
        .compose(ended -> database.execute(EVICT, Tuple.tuple()));
  }

  public Future<Void> countCacheChange() {
    return database.execute("UPDATE cluster SET changes = changes + 1", Tuple.tuple());
  }

  public Future<Roster> roster() {
    return database.query(READ, Tuple.tuple(), row -> row).map(NodeLeases::readRoster);
  }

  private static Roster readRoster(List<Row> rows) {
    List<Seat> seats =
        rows.stream()
            .filter(row -> row.getValue("seat") != null)
            .map(NodeLeases::readSeat)
            .toList();
    return new Roster(rows.get(0).getLong("term"), rows.get(0).getLong("changes"), seats);
  }

  private static Seat readSeat(Row row) {
    return new Seat(
        row.getLong("seat"),
        new Node(
            row.getString("id"),
            row.getString("bus_host"),
            row.getInteger("bus_port"),
            row.getBoolean("queries"),
            row.getInteger("workers"),
            row.getInteger("writers")),
        new Setup(
            row.getString("version"), row.getString("indices"), row.getString("admin_token_hash")),
        row.getBoolean("expired"));
  }
}
