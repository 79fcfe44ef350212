package dev.stackroll.ingest;

import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.rollup.HitRows;
import dev.stackroll.rollup.Occurrence;
import dev.stackroll.rollup.RowBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What some journal rows add to the rollups and the sessions.
 *
 * @param positions the last one in each of its lanes
 */
record Batch(
    Map<Integer, Long> positions,
    long rawBytes,
    RowBuffer rows,
    Map<Snapshot.Key, Snapshot> sessions,
    Set<Long> projectIds) {

  /** Of rows that were made without events, so that there is nothing to announce. */
  Batch(
      Map<Integer, Long> positions,
      long rawBytes,
      RowBuffer rows,
      Map<Snapshot.Key, Snapshot> sessions) {
    this(positions, rawBytes, rows, sessions, Set.of());
  }

  /** Hears of each event as it is decoded, so that the parsed ones need not pile up. */
  interface Listener {
    Listener NONE = new Listener() {};

    /** The event is null for a tracked one. */
    default void counted(JournalRecord record, CountedHit hit, @Nullable StoredEvent event) {}

    default void unreadable(JournalRecord record, String eventId, RuntimeException cause) {}
  }

  /** Heavy: call it off the event loop. The same entries always give the same batch. */
  static Batch fold(Placed placed, List<JournalRow> source, Listener listener) {
    var rows = new RowBuffer();
    var hits = new HitRows();
    Set<Long> projectIds = new HashSet<>();
    for (Placed.Item item : placed.items()) {
      JournalRecord record = item.record();
      StoredEvent event;
      try {
        event = record.toEvent(item.eventId());
      } catch (RuntimeException cause) {
        listener.unreadable(record, item.eventId(), cause);
        continue;
      }
      if (event != null && record.body() instanceof JournalRecord.Stacked stacked) {
        rows.add(Occurrence.of(event, stacked.localDay()));
      }
      CountedHit hit =
          item.count(event != null ? Hit.of(event) : ((JournalRecord.Tracked) record.body()).hit());
      hits.add(hit, item.rules());
      projectIds.add(hit.projectId());
      listener.counted(record, hit, event);
    }
    rows.add(hits);
    return new Batch(
        placed.positions(),
        source.stream().mapToLong(JournalRow::rawBytes).sum(),
        rows,
        placed.changed(),
        projectIds);
  }
}
