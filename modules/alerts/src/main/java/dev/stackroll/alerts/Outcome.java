package dev.stackroll.alerts;

import org.jspecify.annotations.Nullable;

/**
 * What came of one attempt.
 *
 * @param error null if the message was delivered; never the target's own words
 * @param retryAfter the reply's header
 */
record Outcome(@Nullable Integer status, @Nullable String error, @Nullable String retryAfter) {
  private static final int GONE = 410;

  static Outcome answered(int status, @Nullable String retryAfter) {
    return status / 100 == 2
        ? new Outcome(status, null, null)
        : new Outcome(status, "The target answered with status %d.".formatted(status), retryAfter);
  }

  static Outcome unanswered(String error) {
    return new Outcome(null, error, null);
  }

  boolean isDelivered() {
    return error == null;
  }

  /** The target wants nothing more. */
  boolean isGone() {
    return status != null && status == GONE;
  }
}
