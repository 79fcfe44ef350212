package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Serves the ready-made reports. */
final class ReportRoutes {
  ReportRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
