package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Takes analytics events in. */
final class TrackingRoutes {
  TrackingRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
