package dev.stackroll.alerts;

import dev.stackroll.alerts.delivery.Delivery;
import dev.stackroll.alerts.outbound.WebhookTarget;
import dev.stackroll.alerts.webhooks.Webhook;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import java.time.Duration;

/** The requests that {@code AlertsVerticle} answers. */
public final class AlertEndpoints {
  /** Fails with {@code UNPROCESSABLE} if the host is a refused address. No name is resolved. */
  public static final Endpoint<WebhookTarget, Nothing> CHECK_TARGET =
      new Endpoint<>("alerts.check", Duration.ofSeconds(5));

  /** Sends a test message once, bypassing the outbox and the throttle, and logs the result. */
  public static final Endpoint<TestRequest, Delivery> SEND_TEST =
      new Endpoint<>("alerts.test", Duration.ofSeconds(30));

  public record TestRequest(Webhook webhook, String projectName) {}

  private AlertEndpoints() {}
}
