package dev.stackroll.ingest;

import static java.util.Objects.requireNonNull;

import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.ingest.session.Placement;
import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.ingest.session.Visits;
import dev.stackroll.model.Ids;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Some journal entries that have met their sessions.
 *
 * @param positions the last one in each of their lanes
 * @param changed the sessions as the last of them left each
 */
record Placed(List<Item> items, Map<Integer, Long> positions, Map<Snapshot.Key, Snapshot> changed) {

  /** One event. */
  record Item(String eventId, JournalRecord record, Rules rules, Placement placement) {
    CountedHit count(Hit hit) {
      return new CountedHit(
          eventId,
          record.projectId(),
          record.arrival(),
          record.rulesVersion(),
          placement.visitor(),
          placement.stamped(hit),
          placement.step());
    }
  }

  static Placed of(
      List<JournalEntry> entries, Visits visits, Map<AnalyticsRules.Key, Rules> versions) {
    List<Item> items = new ArrayList<>();
    Map<Integer, Long> positions = new HashMap<>();
    for (JournalEntry entry : entries) {
      JournalRecord record = entry.record();
      Rules rules = requireNonNull(versions.get(record.rules()));
      var arrival =
          new Visits.Arrival(entry.key(), record.visitor().neighbour(), record.arrival(), rules);
      if (record.body() instanceof JournalRecord.Tracked tracked) {
        Placement placement =
            visits.track(arrival, tracked.hit(), Ids.place(entry.lane(), entry.position()));
        items.add(new Item(entry.eventId(), record, rules, placement));
      } else if (record.body() instanceof JournalRecord.Stacked stacked) {
        items.add(
            new Item(entry.eventId(), record, rules, visits.witness(arrival, stacked.date())));
      } else {
        visits.forget(entry.key());
      }
      positions.put(entry.lane(), entry.position());
    }
    return new Placed(items, positions, visits.changed());
  }
}
