package dev.stackroll.ingest.journal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A worker's hold on its lanes. Taking it raises their epochs, and every statement that moves a
 * lane checks them, so a former owner that is still running can commit nothing more.
 *
 * @param lanes the state of each lane when it was taken over
 * @param term the cluster's term in which they were taken, or 0 outside a cluster
 */
public record LaneLease(Map<Integer, Lane> lanes, long term) {
  /** One lane's epoch and positions. */
  public record Lane(
      int lane, long epoch, JournalHeads.Head head, long cut, LaneCheckpoint checkpoint) {}

  /** This waits for a former owner's open transactions, and cannot deadlock on their rows. */
  private static final String LOCK = "LOCK TABLE lanes, lane_cuts IN EXCLUSIVE MODE";

  private static final String TAKE =
      """
      WITH heads AS (
        UPDATE lanes SET epoch = epoch + 1, term = $2
        WHERE lane = ANY($1) AND ($2::bigint = 0 OR $2 = (SELECT term FROM cluster)) RETURNING *)
      UPDATE lane_cuts SET epoch = heads.epoch FROM heads WHERE lane_cuts.lane = heads.lane
      RETURNING heads.epoch, head, appended_bytes, cut, %s
      """
          .formatted(LaneCheckpoint.COLUMNS);

  private static final String HOLD =
      """
      SELECT FROM unnest($1::integer[], $2::bigint[]) AS held (lane, epoch)
      JOIN lane_cuts USING (lane, epoch) FOR KEY SHARE OF lane_cuts
      """;

  /** Fails if the term is over, so that a slow node cannot take lanes back from a later term. */
  public static Future<LaneLease> take(Database database, List<Integer> lanes, long term) {
    Tuple arguments = ColumnArrays.of(lanes).integer(lane -> lane).tuple().addLong(term);
    return database.transaction(
        transaction ->
            transaction
                .query(LOCK)
                .execute()
                .compose(locked -> Sql.query(transaction, TAKE, arguments, LaneLease::read))
                .map(taken -> requireAll(lanes, taken))
                .map(taken -> new LaneLease(Maps.uniqueIndex(taken, Lane::lane), term)));
  }

  private static Lane read(Row row) {
    return new Lane(
        row.getInteger("lane"),
        row.getLong("epoch"),
        JournalHeads.Head.read(row),
        row.getLong("cut"),
        LaneCheckpoint.read(row));
  }

  /** Starts the arguments of a fenced statement: the lanes, then their epochs. */
  public ColumnArrays<Integer> fence(Collection<Integer> some) {
    return ColumnArrays.of(some).integer(lane -> lane).bigint(this::epochOf);
  }

  /** Fences a statement that moves no lane, and so does not check the epochs itself. */
  public Future<Void> executeIfHeld(Database database, String sql, Tuple arguments) {
    return database.transaction(
        transaction ->
            Sql.query(transaction, HOLD, fence(lanes.keySet()).tuple(), row -> row)
                .map(held -> requireAll(lanes.keySet(), held))
                .compose(held -> Sql.execute(transaction, sql, arguments)));
  }

  public long epochOf(int lane) {
    return requireNonNull(lanes.get(lane)).epoch();
  }

  /** A fenced statement returns a row for each lane that is still held. */
  public static <T> List<T> requireAll(Collection<Integer> asked, List<T> rows) {
    if (rows.size() != asked.size()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Another Stackroll server has taken over this journal. Stop one of the two, unless both"
              + " are nodes of a cluster.",
          new Endpoint.NotTaken());
    }
    return rows;
  }
}
