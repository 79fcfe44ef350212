package dev.stackroll.ingest.journal;

import dev.stackroll.model.Ids;
import java.util.ArrayList;
import java.util.List;

/** A record with its place in the journal. */
public record JournalEntry(int lane, long position, JournalRecord record) {

  /** This decompresses and decodes the rows, so call it off the event loop. */
  public static List<JournalEntry> allIn(List<JournalRow> rows) {
    List<JournalEntry> entries = new ArrayList<>();
    for (JournalRow row : rows) {
      long position = row.firstPosition();
      for (JournalRecord record : row.records()) {
        entries.add(new JournalEntry(row.lane(), position++, record));
      }
    }
    return entries;
  }

  public String eventId() {
    return Ids.eventId(record.arrival(), lane, position);
  }
}
