package dev.stackroll.ingest;

import dev.stackroll.model.Ids;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.rollup.Occurrence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What some journal rows add to the rollups.
 *
 * @param positions the last one in each of its lanes
 */
record Batch(Map<Integer, Long> positions, long rawBytes, List<Occurrence> occurrences) {
  /** Hears of each record as it is decoded, so that the parsed events need not pile up. */
  interface Listener {
    Listener NONE = new Listener() {};

    default void decoded(JournalRecord record, StoredEvent event) {}

    default void unreadable(JournalRecord record, String eventId, RuntimeException cause) {}
  }

  /** Heavy: call it off the event loop. The same rows always give the same batch. */
  static Batch decode(List<JournalRow> rows, Listener listener) {
    Map<Integer, Long> positions = new HashMap<>();
    List<Occurrence> occurrences = new ArrayList<>();
    for (JournalRow row : rows) {
      long position = row.firstPosition();
      for (JournalRecord record : row.records()) {
        String eventId = Ids.event(record.arrival(), row.lane(), position++);
        StoredEvent event;
        try {
          event = record.toEvent(eventId);
        } catch (RuntimeException cause) {
          listener.unreadable(record, eventId, cause);
          continue;
        }
        occurrences.add(Occurrence.of(event, record.localDay()));
        listener.decoded(record, event);
      }
      positions.put(row.lane(), row.lastPosition());
    }
    return new Batch(positions, rows.stream().mapToLong(JournalRow::rawBytes).sum(), occurrences);
  }
}
