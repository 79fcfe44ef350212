package dev.stackroll.server;

import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.server.cluster.ClusteredVertx;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** Starts the server's Vert.x, which even an embedded server does not share with its host. */
final class OwnVertx {
  private OwnVertx() {}

  /** In a cluster this blocks, and the schema must have been migrated. */
  static Vertx start(Settings settings) {
    // With this on, Vert.x keeps a cache folder that a killed server would leave behind.
    var files = new FileSystemOptions().setClassPathResolvingEnabled(false);
    var options = new VertxOptions().setFileSystemOptions(files);
    ClusterSettings cluster = settings.cluster();
    Vertx vertx =
        cluster == null
            ? Vertx.vertx(options)
            : ClusteredVertx.start(
                options, cluster, settings.postgres().external(), Installation.version());
    Endpoint.registerCodec(vertx);
    return vertx;
  }
}
