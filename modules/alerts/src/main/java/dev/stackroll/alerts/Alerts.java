package dev.stackroll.alerts;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import java.time.Duration;

/** The requests that {@code AlertsVerticle} answers. */
public final class Alerts {
  /** Fails with {@code UNPROCESSABLE} if the host is a refused address. No name is resolved. */
  public static final Endpoint<Target, Nothing> CHECK =
      new Endpoint<>("alerts.check", Duration.ofSeconds(5));

  /** Sends a test message once, bypassing the outbox and the throttle, and logs the result. */
  public static final Endpoint<Test, Delivery> TEST =
      new Endpoint<>("alerts.test", Duration.ofSeconds(30));

  public record Test(Webhook webhook, String projectName) {}

  private Alerts() {}
}
