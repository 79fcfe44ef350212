package dev.stackroll.ingest.accept;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.rollup.rows.WriteRouting;
import java.nio.ByteBuffer;
import java.util.UUID;

/** The hashes that decide lanes and repeats. They are stored, so they can never change. */
final class EventHashes {
  private EventHashes() {}

  /** The name is a user's identity or an event's id. */
  static int lane(long projectId, String name) {
    int hash = Hashing.murmur3_32_fixed().hashString(projectId + ":" + name, UTF_8).asInt();
    return Math.floorMod(hash, WriteRouting.LANES);
  }

  /** A kind holds no control character, so different kinds and ids never give the same text. */
  static UUID ofPostedId(DeduplicationKey.EventId event) {
    return of("posted:" + event.projectId() + ":" + event.kind() + "\0" + event.id());
  }

  static UUID ofImportedId(DeduplicationKey.EventId event) {
    long millis = event.date().toEpochMilli();
    return of(
        "imported:" + event.projectId() + ":" + millis + ":" + event.kind() + "\0" + event.id());
  }

  static UUID ofIdAlone(long projectId, String eventId) {
    return of("id:" + projectId + ":" + eventId);
  }

  static UUID ofImportedRow(long projectId, String rowKey) {
    return of("row:" + projectId + ":" + rowKey);
  }

  static UUID ofIdempotencyKey(long projectId, String key) {
    return of("key:" + projectId + ":" + key);
  }

  /** The body is hashed too, because an entry's key can outlive the post's tie to that body. */
  static UUID ofEntry(UUID key, UUID body, int index) {
    return of("entry:" + key + ":" + body + ":" + index);
  }

  static UUID ofBody(byte[] body) {
    ByteBuffer hash = ByteBuffer.wrap(Hashing.sha256().hashBytes(body).asBytes());
    return new UUID(hash.getLong(), hash.getLong());
  }

  private static UUID of(String text) {
    return ofBody(text.getBytes(UTF_8));
  }
}
