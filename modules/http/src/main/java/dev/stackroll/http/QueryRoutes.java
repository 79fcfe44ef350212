package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Answers analytics queries. */
final class QueryRoutes {
  QueryRoutes(Vertx vertx, Backend backend, HttpSettings settings) {}

  List<Route> routes() {
    return List.of();
  }
}
