package dev.stackroll.server;

import dev.stackroll.http.Backend;
import io.vertx.core.Vertx;

/** Starts the delivery of alerts. */
final class Alerting {
  private Alerting() {}

  static void start(Vertx vertx, Settings settings, Backend backend, Teardown teardown) {}
}
