package dev.stackroll.api.access;

/** Says that a key has used up its rate. */
public final class RateLimitExceeded extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long perMinute;
  private final long waitSeconds;

  RateLimitExceeded(long perMinute, long waitSeconds) {
    super(
        "This key is over its limit of %d events a minute. Wait %d s, or raise the limit in the project's submission settings."
            .formatted(perMinute, waitSeconds),
        null,
        false,
        false);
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
