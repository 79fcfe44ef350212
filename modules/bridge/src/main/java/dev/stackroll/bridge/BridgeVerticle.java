package dev.stackroll.bridge;

import dev.stackroll.client.FailureCode;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.time.Duration;

/**
 * Serves the public addresses in the protocol of Vert.x's TCP event-bus bridge. That library's own
 * server is not used: it buffers a frame of any length before a hook can see it, and cannot limit
 * connections or filter a subscription.
 */
public final class BridgeVerticle extends VerticleBase {
  /** A connection is also silent while it waits, so this outlasts the slowest request. */
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(15);

  private final BridgeSettings settings;
  private final BusOperations operations;
  private final MeterRegistry meters;
  private final BridgeConnections connections;
  private final PendingRequests pending = new PendingRequests();
  private volatile int port;

  public BridgeVerticle(BridgeSettings settings, BusOperations operations, MeterRegistry meters) {
    this.settings = settings;
    this.operations = operations;
    this.meters = meters;
    this.connections = new BridgeConnections(settings);
  }

  /** Gives the port that was bound, once the verticle is deployed. */
  public int port() {
    return port;
  }

  @Override
  public Future<?> start() {
    Gauge.builder("stackroll.bridge.connections", connections::count)
        .description("Open connections of the TCP event-bus bridge")
        .register(meters);
    var subscriptions = new BridgeSubscriptions(vertx, operations, meters);
    return vertx
        .createNetServer(new NetServerOptions().setIdleTimeout((int) IDLE_TIMEOUT.toSeconds()))
        .connectHandler(socket -> accept(socket, subscriptions))
        .listen(settings.port(), settings.host())
        .onSuccess(listening -> port = listening.actualPort());
  }

  /** Vert.x closes the listener after this. */
  @Override
  public Future<?> stop() {
    return pending.finish().andThen(finished -> connections.closeAll());
  }

  private void accept(NetSocket socket, BridgeSubscriptions subscriptions) {
    var connection = new BridgeConnection(vertx, socket, settings, connections);
    if (connections.add(connection)) {
      new FrameHandler(vertx, connection, settings, operations, subscriptions, pending).start();
    } else {
      connection.refuse(
          FailureCode.OVERLOADED,
          "The bridge has its limit of %d connections. Share one, or try again shortly."
              .formatted(BridgeConnections.MAX_CONNECTIONS));
    }
  }
}
