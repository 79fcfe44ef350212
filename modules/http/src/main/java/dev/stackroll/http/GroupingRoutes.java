package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Manages what decides the stack of an event. */
final class GroupingRoutes {
  GroupingRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
