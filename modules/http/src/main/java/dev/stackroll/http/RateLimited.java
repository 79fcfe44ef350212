package dev.stackroll.http;

/** A key has used up its rate. */
final class RateLimited extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final long perMinute;
  private final long waitSeconds;

  RateLimited(long perMinute, long waitSeconds) {
    super(
        "This key is over its limit of %d events a minute. Wait %d s, or raise the limit in the project's submission settings."
            .formatted(perMinute, waitSeconds),
        null,
        false,
        false);
    this.perMinute = perMinute;
    this.waitSeconds = waitSeconds;
  }

  /**
   * Says so in each client's words. No other reply may have X-RateLimit-Remaining: to the Java
   * client of Exceptionless, its presence means a 429.
   */
  Reply on(Reply reply) {
    return reply
        .withHeader("Retry-After", Long.toString(waitSeconds))
        .withHeader("X-Sentry-Rate-Limits", waitSeconds + "::key")
        .withHeader("X-RateLimit-Limit", Long.toString(perMinute))
        .withHeader("X-RateLimit-Remaining", "0");
  }
}
