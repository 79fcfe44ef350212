package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Erases visitors, and deletes projects. */
final class RemovalRoutes {
  RemovalRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
