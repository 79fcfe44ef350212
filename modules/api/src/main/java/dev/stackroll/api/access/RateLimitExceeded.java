package dev.stackroll.api.access;

import dev.stackroll.api.Refusal;

/** Says that a key has used up its rate. */
public final class RateLimitExceeded extends Refusal {
  private static final long serialVersionUID = 1L;
  private static final String MESSAGE =
      "This key is over its limit of %d events a minute. Wait %d s, or raise the limit in the"
          + " project's submission settings.";

  private final long perMinute;
  private final long waitSeconds;

  RateLimitExceeded(long perMinute, long waitSeconds) {
    super(429, "rate_limited", MESSAGE.formatted(perMinute, waitSeconds));
    this.perMinute = perMinute;
    this.waitSeconds = waitSeconds;
  }

  public long perMinute() {
    return perMinute;
  }

  public long waitSeconds() {
    return waitSeconds;
  }
}
