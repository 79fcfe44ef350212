package dev.stackroll.server.wiring;

import dev.stackroll.bridge.BridgeSettings;
import dev.stackroll.bridge.BridgeVerticle;
import dev.stackroll.bridge.BusOperations;
import dev.stackroll.http.HttpVerticle;
import dev.stackroll.http.StatusRoutes;
import dev.stackroll.http.StatusVerticle;
import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.model.Problem;
import dev.stackroll.server.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.OptionalInt;

/**
 * The ports on which a running server listens, and the operations that its event bus offers.
 *
 * @param port the port of HTTP, or -1 if none is bound
 */
public record Listeners(BusOperations operations, int port, OptionalInt bridgePort) {
  /** A taken port is the commonest failure, and is best reported before the stores start. */
  public static void requireFreePorts(Settings settings, boolean withHttp) {
    if (withHttp) {
      requireFree(httpAddress(settings), "HTTP");
    }
    if (settings.bridge() != null && settings.servesHttp()) {
      requireFree(settings.bridge(), "BRIDGE");
    }
  }

  /** This blocks until the ports are bound. Whatever it has started is in the teardown. */
  public static Listeners open(
      Vertx vertx,
      Settings settings,
      boolean withHttp,
      ApiWiring api,
      StatusRoutes status,
      MeterRegistry meters,
      Teardown teardown) {
    int port = -1;
    if (withHttp) {
      Future<HttpVerticle.Listening> deployed =
          settings.servesHttp()
              ? api.deployHttp(status, settings.httpInstances())
              : deployStatusOnly(vertx, settings.http(), status, meters);
      HttpVerticle.Listening http = awaitListening(deployed, httpAddress(settings), "HTTP");
      teardown.addAsync(() -> vertx.undeploy(http.id()));
      port = http.port();
    }
    InetSocketAddress address = settings.bridge();
    if (address == null || !settings.servesHttp()) {
      return new Listeners(api.bus(), port, OptionalInt.empty());
    }
    var bridge = new BridgeVerticle(bridgeSettings(address, settings.http()), api.bus(), meters);
    String id = awaitListening(vertx.deployVerticle(bridge), address, "BRIDGE");
    teardown.addAsync(() -> vertx.undeploy(id));
    return new Listeners(api.bus(), port, OptionalInt.of(bridge.port()));
  }

  private static Future<HttpVerticle.Listening> deployStatusOnly(
      Vertx vertx, HttpSettings http, StatusRoutes status, MeterRegistry meters) {
    var verticle = new StatusVerticle(http.host(), http.port(), status, meters);
    return vertx
        .deployVerticle(verticle)
        .map(id -> new HttpVerticle.Listening(id, verticle.port()));
  }

  private static BridgeSettings bridgeSettings(InetSocketAddress address, HttpSettings http) {
    return new BridgeSettings(
        address.getHostString(),
        address.getPort(),
        http.maxBodyBytes(),
        http.maxBytesInFlight(),
        http.uploadTimeout());
  }

  private static InetSocketAddress httpAddress(Settings settings) {
    return InetSocketAddress.createUnresolved(settings.http().host(), settings.http().port());
  }

  private static void requireFree(InetSocketAddress address, String section) {
    try (var probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(address.getHostString(), address.getPort()));
    } catch (IOException e) {
      throw cannotListen(address, section, e);
    }
  }

  private static <T> T awaitListening(
      Future<T> deployment, InetSocketAddress address, String section) {
    return deployment
        .recover(failure -> Future.failedFuture(cannotListen(address, section, failure)))
        .await();
  }

  private static Problem cannotListen(InetSocketAddress address, String section, Throwable cause) {
    return Problem.misconfigured(
        "Cannot listen on %1$s port %2$d: %3$s. Stop what uses it, or set STACKROLL_%4$s_PORT or STACKROLL_%4$s_HOST."
            .formatted(address.getHostString(), address.getPort(), cause.getMessage(), section),
        cause);
  }
}
