package dev.stackroll.catalog;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The leases of a cluster's nodes. They run by PostgreSQL's clock, so no two nodes disagree. */
public final class Nodes {
  /** Outlasts a long pause of the collector, and leaves half of 15 s for the takeover. */
  public static final Duration LEASE = Duration.ofSeconds(7);

  /** What a node offers, and where its event bus listens. */
  public record Node(
      String id, String busHost, int busPort, boolean queries, int workers, int writers) {}

  /** What all nodes must agree on. */
  public record Setup(String version, String indices, String adminTokenHash) {}

  public record Seat(long number, Node node, Setup setup, boolean expired) {}

  /** The cluster at one moment, with the oldest seat first. */
  public record Roster(long term, long changes, List<Seat> seats) {
    public Optional<Seat> seatOf(String id) {
      return seats.stream().filter(seat -> seat.node().id().equals(id)).findFirst();
    }
  }

  private static final Duration DISCONNECT_WAIT = Duration.ofSeconds(1);

  private static final String EXPIRY =
      "clock_timestamp() + interval '%d seconds'".formatted(LEASE.toSeconds());

  private static final String RENEW =
      "UPDATE nodes SET expires_at = %s WHERE id = $1 RETURNING seat".formatted(EXPIRY);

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

  /** A seat that is locked has a transaction of its duties open, and goes at a later try. */
  private static final String EVICT =
      """
      DELETE FROM nodes WHERE seat = ANY(ARRAY(
        SELECT seat FROM nodes WHERE expires_at < clock_timestamp() FOR UPDATE SKIP LOCKED))
      """;

  private final Database database;

  public Nodes(Database database) {
    this.database = database;
  }

  /** False if the node has no seat. A lease that ran out is renewed if nobody has acted on that. */
  public Future<Boolean> renew(String id) {
    return database.query(RENEW, Tuple.of(id), row -> row).map(renewed -> !renewed.isEmpty());
  }

  /** False if a node with another setup has a seat. */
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
        .exclusively("nodes", transaction -> transaction.preparedQuery(JOIN).execute(values))
        .map(joined -> joined.size() > 0);
  }

  public Future<Void> leave(String id) {
    return database.execute("DELETE FROM nodes WHERE id = $1", Tuple.of(id));
  }

  /** Ends the connections of the nodes whose leases have run out, and takes their seats away. */
  public Future<Void> evictExpired() {
    // All are told before any is waited for, since the waits come one after another.
    return database
        .execute(DISCONNECT, Tuple.of(0L))
        .compose(told -> database.execute(DISCONNECT, Tuple.of(DISCONNECT_WAIT.toMillis())))
        .compose(ended -> database.execute(EVICT, Tuple.tuple()));
  }

  public Future<Void> countChange() {
    return database.execute("UPDATE cluster SET changes = changes + 1", Tuple.tuple());
  }

  public Future<Roster> roster() {
    return database
        .query(READ, Tuple.tuple(), row -> row)
        .map(
            rows ->
                new Roster(
                    rows.get(0).getLong("term"),
                    rows.get(0).getLong("changes"),
                    rows.stream()
                        .filter(row -> row.getValue("seat") != null)
                        .map(Nodes::seat)
                        .toList()));
  }

  private static Seat seat(Row row) {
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
