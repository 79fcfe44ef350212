package dev.stackroll.server;

import dev.stackroll.alerts.AlertsVerticle;
import dev.stackroll.http.Backend;
import io.vertx.core.Vertx;

/** Starts the delivery of alerts. */
final class Alerting {
  private Alerting() {}

  static void start(Vertx vertx, Settings settings, Backend backend, Teardown teardown) {
    String id = vertx.deployVerticle(new AlertsVerticle(backend.analytics().database())).await();
    teardown.addAsync(() -> vertx.undeploy(id));
  }
}
