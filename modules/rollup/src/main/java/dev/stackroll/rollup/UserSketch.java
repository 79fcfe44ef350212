package dev.stackroll.rollup;

import dev.stackroll.model.Binary;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The users of events with a stack. It is as exact as the engine's own count of raw events: up to
 * {@link #MAX_EXACT}, and then with a standard error of 0.4%.
 */
public final class UserSketch extends Sketch<UserSketch> {
  public static final int MAX_EXACT = 10_000;

  private static final int PRECISION = 15;

  public static UserSketch decode(byte[] bytes) {
    return Binary.read(
        "A stored user sketch",
        bytes,
        in -> {
          var sketch = new UserSketch();
          sketch.read(in);
          return sketch;
        });
  }

  UserSketch copy() {
    var copy = new UserSketch();
    copy.add(this);
    return copy;
  }

  /** In plain rows, each of which takes about this many bytes. */
  int weight() {
    return bytes() / 256;
  }

  /** The sum to store, or null if these users are all there already, as most are. */
  byte @Nullable [] addedTo(@Nullable Buffer stored) {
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
