package dev.stackroll.alerts.webhooks;

import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.model.Keyed;
import java.time.Instant;
import java.util.List;

/**
 * Where a project's alerts go.
 *
 * @param baseUrl the URL of Stackroll through which the webhook was last saved
 */
public record Webhook(
    long id,
    long projectId,
    Definition definition,
    String baseUrl,
    String secret,
    Instant created) {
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

  /** Leaves out the secret, and the URL, which is often one too. */
  @Override
  public String toString() {
    return "Webhook " + id;
  }
}
