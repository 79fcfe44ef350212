package dev.stackroll.server;

import dev.stackroll.model.bus.Endpoint;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** The Vert.x instance of a server that is not embedded. */
final class OwnVertx {
  private OwnVertx() {}

  static Vertx start(Settings settings) {
    // With this on, Vert.x keeps a cache folder that a killed server would leave behind.
    var files = new FileSystemOptions().setClassPathResolvingEnabled(false);
    Vertx vertx = Vertx.vertx(new VertxOptions().setFileSystemOptions(files));
    Endpoint.registerCodec(vertx);
    return vertx;
  }
}
