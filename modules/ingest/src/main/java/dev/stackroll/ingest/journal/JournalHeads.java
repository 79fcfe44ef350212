package dev.stackroll.ingest.journal;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/**
 * Appends to the journal for one worker, and tracks the head of each of its lanes. Every position
 * up to a head is committed.
 */
public final class JournalHeads {
  /** The bytes are the total that was ever appended to the lane. */
  public record Head(int lane, long position, long appendedBytes) {
    static Head read(Row row) {
      return new Head(row.getInteger("lane"), row.getLong("head"), row.getLong("appended_bytes"));
    }
  }

  private static final String MOVE_HEADS =
      """
      UPDATE lanes SET head = head + added.records, appended_bytes = appended_bytes + added.bytes
      FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[])
        AS added (lane, epoch, after, records, bytes)
      WHERE lanes.lane = added.lane AND lanes.epoch = added.epoch AND head = added.after
      RETURNING lanes.lane, head, appended_bytes
      """;

  private static final String INSERT =
      """
      INSERT INTO journal
        (lane, first_position, record_count, format, raw_bytes, records, accepted_at)
      SELECT *, $7::timestamptz FROM unnest(
        $1::integer[], $2::bigint[], $3::integer[], $4::integer[], $5::integer[], $6::bytea[])
      """;

  /** The lock waits out a commit that is still on its way. */
  private static final String REREAD =
      """
      SELECT lane, head, appended_bytes
      FROM unnest($1::integer[], $2::bigint[]) AS held (lane, epoch) JOIN lanes USING (lane, epoch)
      FOR SHARE OF lanes
      """;

  private final Database database;
  private final LaneLease lease;
  private final JournalBacklog backlog;
  private final Clock clock;
  private final long[] positions = new long[WriteRouting.LANES];
  private boolean inDoubt;

  public JournalHeads(Database database, LaneLease lease, JournalBacklog backlog, Clock clock) {
    this.database = database;
    this.lease = lease;
    this.backlog = backlog;
    this.clock = clock;
    confirm(lease.lanes().values().stream().map(LaneLease.Lane::head).toList());
  }

  /** Returns the head of each lane, which is 0 for the lanes of other workers. */
  public long[] positions() {
    return positions.clone();
  }

  /** Returns the heads as a commit would leave them. They are in doubt until it is confirmed. */
  public Future<List<Head>> append(SqlConnection transaction, List<JournalRow> rows) {
    if (rows.isEmpty()) {
      return Future.succeededFuture(List.of());
    }
    inDoubt = true;
    long[] records = new long[WriteRouting.LANES];
    long[] bytes = new long[WriteRouting.LANES];
    for (JournalRow row : rows) {
      records[row.lane()] += row.recordCount();
      bytes[row.lane()] += row.block().length;
    }
    List<Integer> lanes = rows.stream().map(JournalRow::lane).distinct().toList();
    ColumnArrays<Integer> moves =
        lease.fence(lanes).bigint(l -> positions[l]).bigint(l -> records[l]).bigint(l -> bytes[l]);
    // Both statements are sent before either is answered.
    Future<List<Head>> moved = Sql.query(transaction, MOVE_HEADS, moves.tuple(), Head::read);
    Future<Void> inserted = Sql.execute(transaction, INSERT, insertion(rows));
    return moved.compose(heads -> inserted.map(LaneLease.requireAll(lanes, heads)));
  }

  private Tuple insertion(List<JournalRow> rows) {
    return ColumnArrays.of(rows)
        .integer(JournalRow::lane)
        .bigint(JournalRow::firstPosition)
        .integer(JournalRow::recordCount)
        .integer(JournalRow::format)
        .integer(JournalRow::rawBytes)
        .bytes(JournalRow::block)
        .tuple()
        .addOffsetDateTime(Sql.time(clock.instant()));
  }

  public void confirm(List<Head> committed) {
    for (Head head : committed) {
      positions[head.lane()] = head.position();
      backlog.appended(head);
    }
    inDoubt = false;
  }

  public boolean inDoubt() {
    return inDoubt;
  }

  /** Reads from PostgreSQL how the last append ended, if that is in doubt. */
  public Future<Void> resolveDoubt() {
    if (!inDoubt) {
      return Future.succeededFuture();
    }
    Set<Integer> lanes = lease.lanes().keySet();
    return database
        .query(REREAD, lease.fence(lanes).tuple(), Head::read)
        .map(
            heads -> {
              confirm(LaneLease.requireAll(lanes, heads));
              return null;
            });
  }

  /** Tells whether the append that returned these heads is known to be committed. */
  public boolean isCommitted(List<Head> heads) {
    return !heads.isEmpty()
        && heads.stream().allMatch(head -> positions[head.lane()] == head.position());
  }
}
