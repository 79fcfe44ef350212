package dev.stackroll.rollup.sketch;

import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The users of events with a stack. Like Elasticsearch's own count of raw events, it is exact up to
 * {@link #MAX_EXACT}, and then has a standard error of 0.4%.
 */
public final class UserSketch extends DistinctSketch<UserSketch> {
  public static final int MAX_EXACT = 10_000;

  private static final int PRECISION = 15;

  public static UserSketch decode(byte[] bytes) {
    return decodeInto(new UserSketch(), "A stored user sketch", bytes);
  }

  public UserSketch copy() {
    var copy = new UserSketch();
    copy.add(this);
    return copy;
  }

  /** Returns its size in plain rows, each of which takes about 256 bytes. */
  public int weight() {
    return bytes() / 256;
  }

  /** Returns the sketch to store, or null if it has all of these users already, as is usual. */
  public byte @Nullable [] addedTo(@Nullable Buffer stored) {
    if (stored == null) {
      return isEmpty() ? null : encode();
    }
    byte[] before = stored.getBytes();
    UserSketch all = decode(before);
    all.add(this);
    byte[] after = all.encode();
    return Arrays.equals(before, after) ? null : after;
  }

  @Override
  protected int maxExact() {
    return MAX_EXACT;
  }

  @Override
  protected int precision() {
    return PRECISION;
  }
}
