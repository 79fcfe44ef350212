package dev.stackroll.api.access;

import java.time.Instant;

/**
 * Counts what one key may still submit, as a bucket that holds a minute's events and refills
 * evenly. A post's events are known only once it is stored, so it can run the bucket into debt. It
 * is thread-safe.
 */
public final class KeyRate {
  private static final double MINUTE_MILLIS = 60_000;

  private final long perMinute;
  private double events;
  private long filledAtMillis;

  KeyRate(long perMinute, Instant now) {
    this.perMinute = perMinute;
    this.events = (double) perMinute;
    this.filledAtMillis = now.toEpochMilli();
  }

  /** Counts a request as one event, or throws {@link RateLimitExceeded}. */
  synchronized void admit(Instant now) {
    long elapsed = Math.max(0, now.toEpochMilli() - filledAtMillis);
    events = Math.min((double) perMinute, events + elapsed / MINUTE_MILLIS * perMinute);
    filledAtMillis += elapsed;
    if (events < 1) {
      throw new RateLimitExceeded(perMinute, (long) Math.ceil((1 - events) * 60 / perMinute));
    }
    events--;
  }

  /** Counts the rest of an admitted post. The debt is capped, so no pause outlasts a minute. */
  synchronized void spend(int posted) {
    events = Math.max((double) (1 - perMinute), events - Math.max(0, posted - 1));
  }
}
