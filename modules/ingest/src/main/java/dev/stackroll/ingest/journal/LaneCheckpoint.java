package dev.stackroll.ingest.journal;

import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The position up to which a lane's events are in the rollups, and deleted from the journal.
 *
 * @param nextAcceptedAt when the oldest row that is left was accepted, or null if none is left
 */
public record LaneCheckpoint(
    int lane, long position, long trimmedBytes, @Nullable Instant nextAcceptedAt) {
  public static final String COLUMNS =
      """
      lane_cuts.lane, checkpoint, trimmed_bytes,
      (SELECT accepted_at FROM journal
       WHERE lane = lane_cuts.lane AND first_position = checkpoint + 1) AS next_accepted_at
      """;

  public static LaneCheckpoint read(Row row) {
    return new LaneCheckpoint(
        row.getInteger("lane"),
        row.getLong("checkpoint"),
        row.getLong("trimmed_bytes"),
        Sql.optionalInstant(row, "next_accepted_at"));
  }
}
