package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Serves what the file commands need. */
final class FileRoutes {
  FileRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
