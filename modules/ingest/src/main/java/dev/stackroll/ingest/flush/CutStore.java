package dev.stackroll.ingest.flush;

import dev.stackroll.ingest.indexing.PendingDeltas;
import dev.stackroll.ingest.journal.JournalBacklog;
import dev.stackroll.ingest.journal.LaneCheckpoint;
import dev.stackroll.ingest.journal.LaneLease;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.Cut;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Function;

/**
 * Stores a worker's cuts and checkpoints, and trims the journal behind them. Neither statement
 * moves a lane back, so both can be repeated, and one that arrives after its own retry is harmless.
 */
public final class CutStore {
  private static final String CUT =
      """
      UPDATE lane_cuts SET cut = greatest(cut, held.position)
      FROM unnest($1::integer[], $2::bigint[], $3::bigint[]) AS held (lane, epoch, position)
      WHERE lane_cuts.lane = held.lane AND lane_cuts.epoch = held.epoch
      RETURNING lane_cuts.lane
      """;

  private static final String CHECKPOINT =
      """
      WITH held AS (
        SELECT lane, checkpoint AS previous, position
        FROM unnest($1::integer[], $2::bigint[], $3::bigint[]) AS asked (lane, epoch, position)
        JOIN lane_cuts USING (lane, epoch) FOR NO KEY UPDATE OF lane_cuts),
      trimmed AS (
        DELETE FROM journal USING held
        WHERE journal.lane = ANY(ARRAY[held.lane])
          AND first_position > previous AND first_position <= position
        RETURNING journal.lane, octet_length(records) AS bytes),
      changed AS MATERIALIZED (
        SELECT project_id, visitor, expires_at, snapshot
        FROM unnest($4::integer[], $5::bigint[], $6::bigint[], $7::timestamptz[], $8::bytea[])
          AS sent (lane, project_id, visitor, expires_at, snapshot)
        WHERE lane = ANY(ARRAY(SELECT lane FROM held WHERE position > previous))),
      kept AS (
        INSERT INTO sessions SELECT * FROM changed WHERE snapshot IS NOT NULL
        ON CONFLICT (project_id, visitor)
        DO UPDATE SET expires_at = excluded.expires_at, snapshot = excluded.snapshot),
      ended AS (
        DELETE FROM sessions USING changed
        WHERE changed.snapshot IS NULL AND sessions.project_id = ANY(ARRAY[changed.project_id])
          AND sessions.visitor = ANY(ARRAY[changed.visitor])),
      freed AS MATERIALIZED (SELECT lane, sum(bytes) AS bytes FROM trimmed GROUP BY lane)
      UPDATE lane_cuts SET
        checkpoint = greatest(checkpoint, position),
        trimmed_bytes = trimmed_bytes + coalesce(freed.bytes, 0)
      FROM held LEFT JOIN freed USING (lane) WHERE lane_cuts.lane = held.lane
      RETURNING %s
      """
          .formatted(LaneCheckpoint.COLUMNS);

  private final Database database;
  private final LaneLease lease;
  private final JournalBacklog backlog;

  public CutStore(Database database, LaneLease lease, JournalBacklog backlog) {
    this.database = database;
    this.lease = lease;
    this.backlog = backlog;
    lease.lanes().values().forEach(lane -> backlog.trimmed(lane.checkpoint()));
  }

  /** Fixes where the cut ends, so that a replay sends exactly the same one. */
  Future<?> storeEndPositions(Cut cut) {
    return fenced(CUT, cut, Tuple.tuple(), row -> row);
  }

  /**
   * Call this only once every writer has stored the cut. It also stores the sessions, and a stored
   * session is taken to be in the rollups.
   */
  Future<?> checkpoint(PendingDeltas.SealedCut sealedCut) {
    Tuple sessions =
        ColumnArrays.of(sealedCut.sessions().entrySet())
            .integer(each -> each.getKey().lane())
            .bigint(each -> each.getKey().projectId())
            .bigint(each -> each.getKey().visitor())
            .time(each -> each.getValue().expires())
            .bytes(each -> each.getValue().encode())
            .tuple();
    return fenced(CHECKPOINT, sealedCut.cut(), sessions, LaneCheckpoint::read)
        .onSuccess(checkpoints -> checkpoints.forEach(backlog::trimmed));
  }

  private <T> Future<List<T>> fenced(String sql, Cut cut, Tuple more, Function<Row, T> reader) {
    List<Integer> lanes = cut.positions().keySet().stream().sorted().toList();
    Tuple arguments = lease.fence(lanes).bigint(cut.positions()::get).tuple();
    for (int i = 0; i < more.size(); i++) {
      arguments.addValue(more.getValue(i));
    }
    return database.query(sql, arguments, reader).map(rows -> LaneLease.requireAll(lanes, rows));
  }
}
