package dev.stackroll.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Computes stack and event ids, of 24 hex digits. None is random, so a replay repeats them. */
public final class Ids {
  private static final int BYTES = 12;
  private static final int POSITION_DIGITS = 14;
  private static final Pattern FORM = Pattern.compile("[0-9a-f]{24}");

  private Ids() {}

  /** The generation counts how often the project has deleted a stack with this signature. */
  public static String stackId(long projectId, String signatureHash, int generation) {
    String name = projectId + ":" + signatureHash + ":" + generation;
    return HexFormat.of().formatHex(Hashing.sha256().hashString(name, UTF_8).asBytes(), 0, BYTES);
  }

  /** The arrival second keeps ids apart even if a restored journal hands out a position again. */
  public static String eventId(Instant arrival, int lane, long position) {
    ByteBuffer id = ByteBuffer.allocate(BYTES);
    id.putInt((int) arrival.getEpochSecond()).putLong(journalPlace(lane, position));
    return HexFormat.of().formatHex(id.array());
  }

  /** Packs a place in the journal into one number. */
  public static long journalPlace(int lane, long position) {
    return (long) lane << 56 | position;
  }

  /** One visitor's events share a lane, so their positions give their order of arrival. */
  public static long positionOf(String eventId) {
    return HexFormat.fromHexDigitsToLong(
        eventId, eventId.length() - POSITION_DIGITS, eventId.length());
  }

  public static int laneOf(String eventId) {
    int end = eventId.length() - POSITION_DIGITS;
    return HexFormat.fromHexDigits(eventId, end - 2, end);
  }

  public static boolean isWellFormed(String id) {
    return FORM.matcher(id).matches();
  }
}
