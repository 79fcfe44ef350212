package dev.stackroll.server;

import dev.stackroll.bus.BridgeSettings;
import dev.stackroll.bus.BridgeVerticle;
import dev.stackroll.http.Allowances;
import dev.stackroll.http.Backend;
import dev.stackroll.http.HttpSettings;
import dev.stackroll.http.HttpVerticle;
import dev.stackroll.http.Operations;
import dev.stackroll.http.StatusVerticle;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.OptionalInt;

/**
 * The ways in to a running server.
 *
 * @param port HTTP's, or -1 if none is bound
 */
record Entrances(Operations operations, int port, OptionalInt bridgePort) {
  /** A taken port is the commonest failure, and is best reported before the stores start. */
  static void requireFreePorts(Settings settings, boolean withHttp) {
    if (withHttp) {
      requireFree(httpAddress(settings), "HTTP");
    }
    if (settings.bridge() != null && settings.servesHttp()) {
      requireFree(settings.bridge(), "BRIDGE");
    }
  }

  /** Blocks. Whatever it has started is in the teardown. */
  static Entrances open(
      Vertx vertx, Settings settings, boolean withHttp, Backend backend, Teardown teardown) {
    Allowances allowances = Allowances.of(vertx, settings.http(), backend.meters());
    var operations = new Operations(vertx, settings.http(), backend, allowances);
    int port = -1;
    if (withHttp) {
      HttpVerticle.Deployment http =
          awaitListening(
              deployHttp(vertx, settings, backend, allowances), httpAddress(settings), "HTTP");
      teardown.addAsync(() -> vertx.undeploy(http.id()));
      port = http.port();
    }
    InetSocketAddress address = settings.bridge();
    if (address == null || !settings.servesHttp()) {
      return new Entrances(operations, port, OptionalInt.empty());
    }
    var bridge =
        new BridgeVerticle(bridgeSettings(address, settings.http()), operations, backend.meters());
    String id = awaitListening(vertx.deployVerticle(bridge), address, "BRIDGE");
    teardown.addAsync(() -> vertx.undeploy(id));
    return new Entrances(operations, port, OptionalInt.of(bridge.port()));
  }

  private static Future<HttpVerticle.Deployment> deployHttp(
      Vertx vertx, Settings settings, Backend backend, Allowances allowances) {
    if (settings.servesHttp()) {
      return HttpVerticle.deploy(
          vertx, settings.http(), backend, allowances, settings.httpInstances());
    }
    var status = new StatusVerticle(settings.http(), backend);
    return vertx.deployVerticle(status).map(id -> new HttpVerticle.Deployment(id, status.port()));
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
    return new Problem(
        Problem.Code.MISCONFIGURED,
        "Cannot listen on %1$s port %2$d: %3$s. Stop what uses it, or set STACKROLL_%4$s_PORT or STACKROLL_%4$s_HOST."
            .formatted(address.getHostString(), address.getPort(), cause.getMessage(), section),
        cause);
  }
}
