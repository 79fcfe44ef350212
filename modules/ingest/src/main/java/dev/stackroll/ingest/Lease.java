package dev.stackroll.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A worker's hold on its lanes. Taking it raises their epochs, and every statement that moves a
 * lane checks them, so a predecessor that still runs can commit nothing more.
 *
 * @param lanes as they stood when taken over, by lane
 */
record Lease(Map<Integer, Lane> lanes) {
  /** One lane's epoch and its two ends. */
  record Lane(
      int lane, long epoch, JournalHeads.Head head, long cut, JournalTail.Checkpoint checkpoint) {}

  /** Waits for a predecessor's open transactions, with no risk of deadlocking on their rows. */
  private static final String LOCK = "LOCK TABLE lanes, lane_cuts IN EXCLUSIVE MODE";

  private static final String TAKE =
      """
      WITH heads AS (UPDATE lanes SET epoch = epoch + 1 WHERE lane = ANY($1) RETURNING *)
      UPDATE lane_cuts SET epoch = heads.epoch FROM heads WHERE lane_cuts.lane = heads.lane
      RETURNING heads.epoch, head, appended_bytes, cut, %s
      """
          .formatted(JournalTail.Checkpoint.COLUMNS);

  static Future<Lease> take(Database database, List<Integer> lanes) {
    return database.transaction(
        transaction ->
            transaction
                .query(LOCK)
                .execute()
                .compose(
                    locked ->
                        transaction
                            .preparedQuery(TAKE)
                            .execute(Columns.of(lanes).integer(lane -> lane).tuple()))
                .map(rows -> rows.stream().map(Lease::read).toList())
                .map(taken -> new Lease(Maps.uniqueIndex(taken, Lane::lane))));
  }

  private static Lane read(Row row) {
    return new Lane(
        row.getInteger("lane"),
        row.getLong("epoch"),
        JournalHeads.Head.read(row),
        row.getLong("cut"),
        JournalTail.Checkpoint.read(row));
  }

  /** Starts the arguments of a fenced statement: the lanes, then their epochs. */
  Columns<Integer> fence(Collection<Integer> some) {
    return Columns.of(some)
        .integer(lane -> lane)
        .bigint(lane -> requireNonNull(lanes.get(lane)).epoch());
  }

  /** A fenced statement gives a row for each lane that is still held. */
  static <T> List<T> requireAll(Collection<Integer> asked, List<T> rows) {
    if (rows.size() != asked.size()) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "Another Stackroll server has taken over this journal. Stop one of the two.");
    }
    return rows;
  }
}
