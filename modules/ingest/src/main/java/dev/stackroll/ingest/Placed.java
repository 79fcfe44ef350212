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
 * A batch of journal entries, with the session of each event.
 *
 * @param positions the position of the last entry in each lane
 * @param changedSessions the sessions as the batch left them
 */
record Placed(List<Item> items, Map<Integer, Long> positions, Map<Snapshot.Key, Snapshot> changed) {

  /** One event, with the rules that it was accepted under. */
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
      Snapshot.Key key = Snapshot.Key.ofEntry(entry);
      var arrival = new Visits.Arrival(key, record.visitor().neighbour(), record.arrival(), rules);
      if (record.body() instanceof JournalRecord.Tracked tracked) {
        Placement placement =
            visits.track(arrival, tracked.hit(), Ids.place(entry.lane(), entry.position()));
        items.add(new Item(entry.eventId(), record, rules, placement));
      } else if (record.body() instanceof JournalRecord.Stacked stacked) {
        items.add(
            new Item(entry.eventId(), record, rules, visits.witness(arrival, stacked.date())));
      } else {
        visits.forget(key);
      }
      positions.put(entry.lane(), entry.position());
    }
    return new Placed(items, positions, visits.changed());
  }
}
