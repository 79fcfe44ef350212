package dev.stackroll.ingest.journal;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.stackroll.ingest.journal.JournalRecord.Stacked;
import dev.stackroll.model.Binary;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.VisitorHashes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The stored form of journal records. */
public final class JournalRecordCodec {
  /** This is stored beside the bytes, and rises when an earlier release could not read them. */
  public static final int FORMAT = 1;

  private static final byte STACKED = 1;
  private static final byte TRACKED = 2;
  private static final byte ERASURE = 3;
  private static final int FIRST = 1;
  private static final int CRITICAL = 2;
  private static final int STACK_ID_BYTES = 12;

  /** This is a little more than a record takes beside its JSON, and about a page view's size. */
  private static final int USUAL_BYTES = 384;

  private JournalRecordCodec() {}

  public static int roughSize(JournalRecord record) {
    return USUAL_BYTES + (record.body() instanceof Stacked stacked ? stacked.json().length : 0);
  }

  public static byte[] encode(JournalRecord record) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput(roughSize(record));
    out.writeLong(record.projectId());
    out.writeLong(ChronoUnit.MICROS.between(Instant.EPOCH, record.arrival()));
    out.writeInt(record.rulesVersion());
    out.writeLong(record.visitor().hash());
    out.writeLong(record.visitor().neighbour());
    if (record.body() instanceof Stacked stacked) {
      out.writeByte(STACKED);
      put(out, stacked);
    } else if (record.body() instanceof JournalRecord.Tracked tracked) {
      out.writeByte(TRACKED);
      put(out, tracked.hit());
    } else {
      out.writeByte(ERASURE);
    }
    return out.toByteArray();
  }

  private static void put(ByteArrayDataOutput out, Stacked stacked) {
    out.write(HexFormat.of().parseHex(stacked.stackId()));
    out.writeByte((stacked.first() ? FIRST : 0) | (stacked.critical() ? CRITICAL : 0));
    out.writeLong(stacked.date().toEpochMilli());
    out.writeInt(Math.toIntExact(stacked.localDay().toEpochDay()));
    Binary.putBytes(out, stacked.json());
  }

  private static void put(ByteArrayDataOutput out, Hit hit) {
    Binary.putText(out, hit.name());
    out.writeLong(hit.time().toEpochMilli());
    out.writeBoolean(hit.interactive());
    out.writeInt(hit.weight());
    Binary.putMap(out, hit.dimensions(), value -> Binary.putText(out, value));
    Binary.putMap(out, hit.values(), out::writeDouble);
  }

  /** Refuses an unknown format or kind, because skipping it would lose an acknowledged event. */
  public static List<JournalRecord> decode(int format, byte[] bytes) {
    if (format != FORMAT) {
      throw fromLaterRelease("in format " + format);
    }
    return Binary.read(
        "A journal record",
        bytes,
        in -> {
          List<JournalRecord> records = new ArrayList<>();
          while (in.hasRemaining()) {
            records.add(
                new JournalRecord(
                    in.getLong(),
                    Instant.EPOCH.plus(in.getLong(), ChronoUnit.MICROS),
                    in.getInt(),
                    new VisitorHashes(in.getLong(), in.getLong()),
                    body(in)));
          }
          return records;
        });
  }

  private static JournalRecord.Body body(ByteBuffer in) {
    byte kind = in.get();
    return switch (kind) {
      case STACKED -> stacked(in);
      case TRACKED ->
          new JournalRecord.Tracked(
              new Hit(
                  Binary.readText(in),
                  Instant.ofEpochMilli(in.getLong()),
                  in.get() != 0,
                  in.getInt(),
                  Binary.readMap(in, Dimensions::intern, Binary::readText),
                  Binary.readMap(in, ByteBuffer::getDouble)));
      case ERASURE -> new JournalRecord.Erasure();
      default -> throw fromLaterRelease("of kind " + kind);
    };
  }

  private static Stacked stacked(ByteBuffer in) {
    String stackId = HexFormat.of().formatHex(Binary.readExactly(in, STACK_ID_BYTES));
    byte flags = in.get();
    return new Stacked(
        stackId,
        (flags & FIRST) != 0,
        (flags & CRITICAL) != 0,
        Instant.ofEpochMilli(in.getLong()),
        LocalDate.ofEpochDay(in.getInt()),
        Binary.readBytes(in));
  }

  private static Problem fromLaterRelease(String what) {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "A journal record is %s, which only a later release can read.".formatted(what));
  }
}
