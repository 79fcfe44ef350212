package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Shows and changes how a project counts. */
final class RulesRoutes {
  RulesRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
