package dev.stackroll.alerts.webhooks;

import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.model.Keyed;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a project's alerts go.
 *
 * @param baseUrl the URL of Stackroll through which the webhook was last saved
 * @param lastAttempt null until its present URL has been tried
 */
public record Webhook(
    long id,
    long projectId,
    Definition definition,
    String baseUrl,
    String secret,
    Instant created,
    @Nullable Attempt lastAttempt) {
  public static final int MAX_PER_HOUR = 1_000;

  public enum Format implements Keyed {
    JSON,
    SLACK
  }

  /** The part of a webhook that its owner chooses. */
  public record Definition(
      String name,
      WebhookTarget target,
      Format format,
      List<Alert.Event> events,
      boolean enabled,
      int maxPerHour) {}

  /**
   * An attempt to deliver an alert or a test.
   *
   * @param error null if the message was delivered
   */
  public record Attempt(Instant time, @Nullable String error) {}

  /** Leaves out the secret, and the URL, which is often one too. */
  @Override
  public String toString() {
    return "Webhook " + id;
  }
}
