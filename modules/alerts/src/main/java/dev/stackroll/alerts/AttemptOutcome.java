package dev.stackroll.alerts;

import org.jspecify.annotations.Nullable;

/**
 * What came of one attempt.
 *
 * @param error null if the message was delivered; never the target's own words
 * @param retryAfter the reply's header
 */
record AttemptOutcome(
    @Nullable Integer status, @Nullable String error, @Nullable String retryAfter) {
  private static final int GONE = 410;

  static AttemptOutcome answered(int status, @Nullable String retryAfter) {
    return status / 100 == 2
        ? new AttemptOutcome(status, null, null)
        : new AttemptOutcome(
            status, "The target answered with status %d.".formatted(status), retryAfter);
  }

  static AttemptOutcome unanswered(String error) {
    return new AttemptOutcome(null, error, null);
  }

  boolean isDelivered() {
    return error == null;
  }

  /** The target wants nothing more. */
  boolean isGone() {
    return status != null && status == GONE;
  }
}
