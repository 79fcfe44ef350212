package dev.stackroll.ingest.session;

import static java.util.Objects.requireNonNull;

import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.model.Ids;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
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
public record SessionizedEntries(
    List<Item> items,
    Map<Integer, Long> positions,
    Map<SessionSnapshot.Key, SessionSnapshot> changedSessions) {

  /** One event, with the rules that it was accepted under. */
  public record Item(
      String eventId, JournalRecord record, AnalyticsRules rules, SessionPlacement placement) {
    public SessionizedHit sessionize(Hit hit) {
      return new SessionizedHit(
          eventId,
          record.projectId(),
          record.arrival(),
          record.rulesVersion(),
          placement.visitor(),
          placement.stamped(hit),
          placement.step());
    }
  }

  static SessionizedEntries of(
      List<JournalEntry> entries,
      Sessionizer sessionizer,
      Map<AnalyticsRulesStore.VersionKey, AnalyticsRules> versions) {
    List<Item> items = new ArrayList<>();
    Map<Integer, Long> positions = new HashMap<>();
    for (JournalEntry entry : entries) {
      JournalRecord record = entry.record();
      AnalyticsRules rules = requireNonNull(versions.get(record.rules()));
      SessionSnapshot.Key key = SessionSnapshot.Key.ofEntry(entry);
      var arrival =
          new Sessionizer.Arrival(key, record.visitor().neighbour(), record.arrival(), rules);
      if (record.body() instanceof JournalRecord.Tracked tracked) {
        long newSessionId = Ids.journalPlace(entry.lane(), entry.position());
        SessionPlacement placement = sessionizer.placeTracked(arrival, tracked.hit(), newSessionId);
        items.add(new Item(entry.eventId(), record, rules, placement));
      } else if (record.body() instanceof JournalRecord.Stacked stacked) {
        SessionPlacement placement = sessionizer.placeStacked(arrival, stacked.date());
        items.add(new Item(entry.eventId(), record, rules, placement));
      } else {
        sessionizer.forget(key);
      }
      positions.put(entry.lane(), entry.position());
    }
    return new SessionizedEntries(items, positions, sessionizer.changed());
  }
}
