package dev.stackroll.server.wiring;

import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.cluster.node.LeaseAwareClusterManager;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.server.settings.Installation;
import dev.stackroll.server.settings.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** Starts the server's Vert.x, which even an embedded server does not share with its host. */
public final class VertxFactory {
  private VertxFactory() {}

  /** In a cluster this blocks, and the schema must have been migrated. */
  public static Vertx start(Settings settings) {
    // With this on, Vert.x keeps a cache folder that a killed server would leave behind.
    var files = new FileSystemOptions().setClassPathResolvingEnabled(false);
    var options = new VertxOptions().setFileSystemOptions(files);
    ClusterSettings cluster = settings.cluster();
    Vertx vertx =
        cluster == null
            ? Vertx.vertx(options)
            : LeaseAwareClusterManager.startVertx(
                options, cluster, settings.postgres().external(), Installation.version());
    Endpoint.registerCodec(vertx);
    return vertx;
  }
}
