package dev.stackroll.alerts.outbound;

import org.jspecify.annotations.Nullable;

/**
 * What came of one attempt to post a message.
 *
 * @param error null if the message was delivered; it never quotes the target's reply
 * @param retryAfter the reply's {@code Retry-After} header
 */
public record AttemptOutcome(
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

  public boolean isDelivered() {
    return error == null;
  }

  /** With this status, the target asks for no more messages. */
  public boolean isGone() {
    return status != null && status == GONE;
  }
}
