package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Speaks the protocols of the SDKs that people already have. */
final class ClientRoutes {
  ClientRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
