package dev.stackroll.alerts;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.model.bus.Endpoint.Nothing;
import java.time.Duration;

/** What the alerts verticle answers. */
public final class Alerts {
  /**
   * Fails as unprocessable if the host is an address that the guard refuses. It looks up no name.
   */
  public static final Endpoint<Target, Nothing> CHECK =
      new Endpoint<>("alerts.check", Duration.ofSeconds(5));

  /** Makes one attempt at a test message, past the outbox and the throttle, and logs it. */
  public static final Endpoint<Test, Delivery> TEST =
      new Endpoint<>("alerts.test", Duration.ofSeconds(30));

  public record Test(Webhook webhook, String projectName) {}

  private Alerts() {}
}
