package dev.stackroll.ingest.journal;

import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tracks the size and age of the events that wait in the journal. It is thread-safe. */
public final class JournalBacklog {
  private static final String READ =
      "SELECT head, appended_bytes, %s FROM lanes JOIN lane_cuts USING (lane)"
          .formatted(LaneCheckpoint.COLUMNS);

  private final long maxBytes;
  private final Clock clock;
  private final Lane[] lanes =
      Stream.generate(Lane::new).limit(WriteRouting.LANES).toArray(Lane[]::new);

  private static final class Lane {
    long head;
    long checkpoint;
    long appendedBytes;
    long trimmedBytes;
    @Nullable Instant oldest;
  }

  public JournalBacklog(long maxBytes, Clock clock) {
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  /** Intake checks this once for a whole post, so that no post is stored in part. */
  public void requireRoom() {
    if (bytes() >= maxBytes) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "The journal has reached its limit of %d bytes, because indexing is behind. Nothing was stored; try again shortly."
              .formatted(maxBytes));
    }
  }

  /** Reads what the workers of other nodes have done. A stale reading moves no lane back. */
  public Future<Void> refresh(Database database) {
    return database.query(READ, Tuple.tuple(), row -> row).onSuccess(this::update).mapEmpty();
  }

  private synchronized void update(List<Row> rows) {
    for (Row row : rows) {
      appended(JournalHeads.Head.read(row));
      trimmed(LaneCheckpoint.read(row));
    }
  }

  synchronized void appended(JournalHeads.Head head) {
    Lane lane = lanes[head.lane()];
    if (head.position() < lane.head) {
      return;
    }
    lane.head = head.position();
    lane.appendedBytes = head.appendedBytes();
    noteOldest(lane, lane.oldest);
  }

  public synchronized void trimmed(LaneCheckpoint checkpoint) {
    Lane lane = lanes[checkpoint.lane()];
    if (checkpoint.position() < lane.checkpoint) {
      return;
    }
    lane.checkpoint = checkpoint.position();
    lane.trimmedBytes = checkpoint.trimmedBytes();
    noteOldest(lane, checkpoint.nextAcceptedAt());
  }

  private void noteOldest(Lane lane, @Nullable Instant known) {
    if (lane.head == lane.checkpoint) {
      lane.oldest = null;
    } else {
      lane.oldest = known != null ? known : clock.instant();
    }
  }

  public synchronized long events() {
    return Arrays.stream(lanes).mapToLong(lane -> lane.head - lane.checkpoint).sum();
  }

  public synchronized long bytes() {
    return Arrays.stream(lanes).mapToLong(lane -> lane.appendedBytes - lane.trimmedBytes).sum();
  }

  public synchronized Duration age() {
    return Arrays.stream(lanes)
        .map(lane -> lane.oldest)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .map(oldest -> Duration.between(oldest, clock.instant()))
        .orElse(Duration.ZERO);
  }
}
