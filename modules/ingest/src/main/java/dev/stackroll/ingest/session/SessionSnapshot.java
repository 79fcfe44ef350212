package dev.stackroll.ingest.session;

import com.google.common.io.ByteArrayDataOutput;
import dev.stackroll.ingest.journal.JournalEntry;
import dev.stackroll.ingest.journal.JournalRecord;
import dev.stackroll.model.Binary;
import dev.stackroll.model.analytics.SessionStep;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is stored under one visitor's hash: a session, a pointer to the hash under which the session
 * began before the salt changed, or nothing. It is immutable.
 */
public final class SessionSnapshot {
  private static final byte SESSION = 1;
  private static final byte POINTER = 2;

  /** A hash always comes with the same lane. */
  public record Key(int lane, long projectId, long visitor) {
    public static Key ofEntry(JournalEntry entry) {
      JournalRecord record = entry.record();
      return new Key(entry.lane(), record.projectId(), record.visitor().hash());
    }

    public Key withVisitor(long otherVisitor) {
      return new Key(lane, projectId, otherVisitor);
    }
  }

  private final @Nullable Session session;
  private final long pointsAt;
  private final Instant expires;

  private SessionSnapshot(@Nullable Session session, long pointsAt, Instant expires) {
    this.session = session;
    this.pointsAt = pointsAt;
    this.expires = expires;
  }

  public static SessionSnapshot empty() {
    return new SessionSnapshot(null, 0, Instant.EPOCH);
  }

  static SessionSnapshot of(Session session, Instant expires) {
    return new SessionSnapshot(session, 0, expires);
  }

  static SessionSnapshot pointingAt(long visitor, Instant expires) {
    return new SessionSnapshot(null, visitor, expires);
  }

  /** No event that arrives later can see it. */
  public Instant expires() {
    return expires;
  }

  /** Returns the hash that holds the session, or 0 if this is no pointer. */
  public long pointsAt() {
    return pointsAt;
  }

  @Nullable Session session() {
    return session;
  }

  /** Returns null for an empty snapshot, whose row is to be deleted. */
  public byte @Nullable [] encode() {
    if (session == null && pointsAt == 0) {
      return null;
    }
    return Binary.write(
        out -> {
          out.writeByte(session == null ? POINTER : SESSION);
          if (session == null) {
            out.writeLong(pointsAt);
          } else {
            put(out, session);
          }
        });
  }

  public static SessionSnapshot decode(byte[] bytes, Instant expires) {
    return Binary.read(
        "A session snapshot",
        bytes,
        in ->
            switch (in.get()) {
              case SESSION -> of(session(in), expires);
              case POINTER -> pointingAt(in.getLong(), expires);
              default -> throw new IllegalArgumentException("unknown form");
            });
  }

  private static void put(ByteArrayDataOutput out, Session session) {
    out.writeLong(session.id());
    out.writeLong(session.visitor());
    out.writeLong(session.start().toEpochMilli());
    out.writeLong(session.last().toEpochMilli());
    out.writeByte(session.interactions());
    Binary.putMap(out, session.stamp(), value -> Binary.putText(out, value));
    out.writeByte(session.customDimensions().size());
    session.customDimensions().forEach(name -> Binary.putText(out, name));
    SessionStep.Exit exit = session.exit();
    out.writeBoolean(exit != null);
    if (exit != null) {
      out.writeLong(exit.time().toEpochMilli());
      Binary.putText(out, exit.page());
      Binary.putText(out, exit.hostname());
    }
  }

  private static Session session(ByteBuffer in) {
    return new Session(
        in.getLong(),
        in.getLong(),
        instant(in),
        instant(in),
        in.get(),
        Session.compact(Binary.readMap(in, Binary::readText)),
        Stream.generate(() -> Binary.readText(in)).limit(Byte.toUnsignedInt(in.get())).toList(),
        in.get() == 0
            ? null
            : new SessionStep.Exit(instant(in), Binary.readText(in), Binary.readOptionalText(in)));
  }

  private static Instant instant(ByteBuffer in) {
    return Instant.ofEpochMilli(in.getLong());
  }
}
