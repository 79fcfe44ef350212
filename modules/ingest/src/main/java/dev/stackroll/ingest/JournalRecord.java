package dev.stackroll.ingest;

import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.Problem;
import dev.stackroll.model.StoredEvent;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * An accepted event with everything about it that could change later, so that a replay gives the
 * same deltas.
 *
 * @param first whether it opened its stack
 * @param critical whether its stack was marked critical when it arrived
 * @param json in the form of {@link EventJson}
 */
@SuppressWarnings("ArrayRecordComponent") // The JSON is only passed on, and never compared.
record JournalRecord(
    long projectId,
    Instant arrival,
    String stackId,
    boolean first,
    boolean critical,
    LocalDate localDay,
    byte[] json) {

  /** Stored beside the bytes. It rises when a release could not read them as before. */
  static final int FORMAT = 1;

  private static final byte STACKED_EVENT = 1;
  private static final int FIRST = 1;
  private static final int CRITICAL = 2;
  private static final int STACK_ID_BYTES = 12;
  private static final int HEADER_BYTES = Byte.BYTES + Integer.BYTES;
  private static final int FIELD_BYTES = 2 * Long.BYTES + STACK_ID_BYTES + 1 + Integer.BYTES;

  int size() {
    return HEADER_BYTES + FIELD_BYTES + json.length;
  }

  static byte[] encode(List<JournalRecord> records) {
    ByteBuffer out = ByteBuffer.allocate(records.stream().mapToInt(JournalRecord::size).sum());
    for (JournalRecord record : records) {
      out.put(STACKED_EVENT)
          .putInt(FIELD_BYTES + record.json.length)
          .putLong(record.projectId)
          .putLong(ChronoUnit.MICROS.between(Instant.EPOCH, record.arrival))
          .put(HexFormat.of().parseHex(record.stackId))
          .put((byte) ((record.first ? FIRST : 0) | (record.critical ? CRITICAL : 0)))
          .putInt(Math.toIntExact(record.localDay.toEpochDay()))
          .put(record.json);
    }
    return out.array();
  }

  /** Refuses what it does not know: skipping a record would lose an acknowledged event. */
  static List<JournalRecord> decode(int format, byte[] bytes) {
    if (format != FORMAT) {
      throw unreadable("is in format " + format + ", which only a later release can read");
    }
    List<JournalRecord> records = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
      records.add(read(in));
    }
    return records;
  }

  private static JournalRecord read(ByteBuffer in) {
    byte kind = in.get();
    if (kind != STACKED_EVENT) {
      throw unreadable("is of kind " + kind + ", which only a later release can read");
    }
    int length = in.remaining() < Integer.BYTES ? 0 : in.getInt();
    if (length < FIELD_BYTES || length > in.remaining()) {
      throw unreadable("is truncated");
    }
    long projectId = in.getLong();
    Instant arrival = Instant.EPOCH.plus(in.getLong(), ChronoUnit.MICROS);
    String stackId = HexFormat.of().formatHex(take(in, STACK_ID_BYTES));
    byte flags = in.get();
    LocalDate localDay = LocalDate.ofEpochDay(in.getInt());
    byte[] json = take(in, length - FIELD_BYTES);
    return new JournalRecord(
        projectId, arrival, stackId, (flags & FIRST) != 0, (flags & CRITICAL) != 0, localDay, json);
  }

  StoredEvent toEvent(String eventId) {
    Event event = EventJson.read(RecordJson.read(json));
    Event tagged = critical ? event.withTag(Event.CRITICAL_TAG) : event;
    return new StoredEvent(eventId, projectId, stackId, arrival, first, tagged);
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static Problem unreadable(String why) {
    return new Problem(Problem.Code.STORAGE_FAILURE, "A journal record " + why + ".");
  }
}
