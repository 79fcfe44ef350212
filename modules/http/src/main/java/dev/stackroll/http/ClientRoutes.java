package dev.stackroll.http;

import io.vertx.core.Vertx;
import java.util.List;

/** Speaks the protocols of the SDKs that people already have. */
final class ClientRoutes {
  private final Backend backend;

  ClientRoutes(Vertx vertx, Backend backend, HttpSettings settings) {
    this.backend = backend;
  }

  List<Route> routes() {
    return new SettingsRoutes<>(backend, SubmissionSettings.SECTION).routes();
  }
}
