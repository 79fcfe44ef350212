package dev.stackroll.server;

import dev.stackroll.alerts.AlertsVerticle;
import dev.stackroll.alerts.Guard;
import dev.stackroll.http.Backend;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletionStage;

/** Starts the delivery of alerts. */
final class Alerting {
  private Alerting() {}

  static void start(
      Vertx vertx,
      Settings settings,
      Backend backend,
      CompletionStage<?> listening,
      Teardown teardown) {
    var verticle =
        new AlertsVerticle(
            backend.analytics().database(),
            new Guard(settings.alertNetworks()),
            settings.http().publicUrl(),
            backend.clock(),
            backend.meters(),
            listening);
    String id = vertx.deployVerticle(verticle).await();
    teardown.addAsync(() -> vertx.undeploy(id));
  }
}
