package dev.stackroll.ingest.indexing;

import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.ingest.journal.JournalRow;
import dev.stackroll.ingest.session.SessionSnapshot;
import dev.stackroll.ingest.session.SessionizedEntries;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.rollup.rows.Cut;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.rows.RowBuffer;
import dev.stackroll.rollup.rows.StackOccurrence;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What some journal entries add to the rollups and the sessions, before that is written. Each batch
 * makes one, and a worker adds them up until its next cut.
 */
public final class PendingDeltas {
  /** A cut with the sessions as they stood at its end, which are stored after its rows. */
  public record SealedCut(
      Cut cut, Map<SessionSnapshot.Key, SessionSnapshot> sessions, Set<Long> projectIds) {}

  /** A session takes about as much heap as this many plain rows. */
  private static final int SESSION_WEIGHT = 4;

  private final RowBuffer rows;
  private final Map<Integer, Long> positions;
  private final Map<SessionSnapshot.Key, SessionSnapshot> sessions;
  private final Set<Long> projectIds = new HashSet<>();
  private long rawBytes;

  public PendingDeltas() {
    this(new RowBuffer(), new HashMap<>(), new HashMap<>());
  }

  /** The positions are those of the last entry in each lane. */
  public PendingDeltas(
      RowBuffer rows,
      Map<Integer, Long> positions,
      Map<SessionSnapshot.Key, SessionSnapshot> sessions) {
    this.rows = rows;
    this.positions = positions;
    this.sessions = sessions;
  }

  /**
   * Parses and sums a batch, so call it off the event loop. The same entries always give the same
   * deltas. Each event joins the bulk, if there is one, as soon as it is parsed, so that parsed
   * events do not pile up.
   */
  public static PendingDeltas sum(
      SessionizedEntries entries, List<JournalRow> source, @Nullable IndexingBulk bulk) {
    var deltas = new PendingDeltas(new RowBuffer(), entries.positions(), entries.changedSessions());
    deltas.rawBytes = source.stream().mapToLong(JournalRow::rawBytes).sum();
    var hits = new HitRowBuilder();
    for (SessionizedEntries.Item item : entries.items()) {
      JournalRecord record = item.record();
      StoredEvent event;
      try {
        event = record.toEvent(item.eventId());
      } catch (RuntimeException cause) {
        if (bulk != null) {
          bulk.addUnreadable(record, item.eventId(), cause);
        }
        continue;
      }
      if (event != null && record.body() instanceof JournalRecord.Stacked stacked) {
        deltas.rows.add(StackOccurrence.of(event, stacked.localDay()));
      }
      Hit hit = event != null ? Hit.of(event) : ((JournalRecord.Tracked) record.body()).hit();
      SessionizedHit sessionized = item.sessionize(hit);
      hits.add(sessionized, item.rules());
      deltas.projectIds.add(sessionized.projectId());
      if (bulk != null) {
        bulk.add(record, sessionized, event);
      }
    }
    deltas.rows.add(hits);
    return deltas;
  }

  /** Takes over the rows of a later batch, which must not be added anywhere else. */
  public void add(PendingDeltas batch) {
    rows.take(batch.rows);
    positions.putAll(batch.positions);
    sessions.putAll(batch.sessions);
    projectIds.addAll(batch.projectIds);
    rawBytes += batch.rawBytes;
  }

  public void copyPositionsTo(long[] byLane) {
    positions.forEach((lane, position) -> byLane[lane] = position);
  }

  public boolean isEmpty() {
    return positions.isEmpty();
  }

  public int weight() {
    return rows.weight() + SESSION_WEIGHT * sessions.size();
  }

  public long rawBytes() {
    return rawBytes;
  }

  /** Nothing may be added afterwards. */
  public SealedCut seal() {
    return new SealedCut(rows.seal(positions), sessions, projectIds);
  }
}
