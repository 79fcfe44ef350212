package dev.stackroll.http;

import dev.stackroll.model.bus.Copier;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for HTTP. Any number of them share one port. */
public final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);

  /** A character of three UTF-8 bytes takes nine once it is percent-encoded. */
  private static final int ENCODED_BYTES_PER_CHARACTER = 9;

  /** Room for the rest of a request line, of which the longest is a full list of stack ids. */
  private static final int LINE_BYTES_BESIDE_FILTER = 32 * 1024;

  /** Browsers send this host's cookies along, whoever set them. */
  private static final int MAX_HEADER_BYTES = 32 * 1024;

  /** A connection is also silent while it waits, so this outlasts the slowest request. */
  private static final Duration IDLE_TIMEOUT = Copier.REBUILD.timeout().plusMinutes(1);

  /** How long requests in progress may take to finish at shutdown. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** Verticles that name the same negative port share one free port. */
  private static final int SHARED_FREE_PORT = -1;

  /** Running verticles, and the port that they listen on. */
  public record Deployment(String id, int port) {}

  private final HttpSettings settings;
  private final Backend backend;
  private final Allowances allowances;
  private final AtomicInteger boundPort;
  private @Nullable Api api;
  private @Nullable HttpServer server;

  private HttpVerticle(
      HttpSettings settings, Backend backend, Allowances allowances, AtomicInteger boundPort) {
    this.settings = settings;
    this.backend = backend;
    this.allowances = allowances;
    this.boundPort = boundPort;
  }

  public static Future<Deployment> deploy(
      Vertx vertx, HttpSettings settings, Backend backend, Allowances allowances, int instances) {
    var boundPort = new AtomicInteger();
    return vertx
        .deployVerticle(
            () -> new HttpVerticle(settings, backend, allowances, boundPort),
            new DeploymentOptions().setInstances(instances))
        .map(id -> new Deployment(id, boundPort.get()));
  }

  @Override
  public Future<?> start() {
    api = new Api(vertx, settings, backend, allowances);
    var options =
        new HttpServerOptions()
            .setMaxInitialLineLength(
                settings.maxFilterLength() * ENCODED_BYTES_PER_CHARACTER + LINE_BYTES_BESIDE_FILTER)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxWebSocketFrameSize(LiveSocket.MAX_INBOUND_BYTES)
            // A small frame could inflate to any size.
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds())
            // HTTP/2 has limits and refusals of its own; it is a reverse proxy's job, as TLS is.
            .setHttp2ClearTextEnabled(false);
    server =
        vertx
            .createHttpServer(options)
            .connectionHandler(
                connection ->
                    allowances
                        .connections()
                        .opened(connection.exceptionHandler(HttpVerticle::noteBroken)))
            .requestHandler(api.router())
            .invalidRequestHandler(api::refuseInvalid);
    return server
        .listen(settings.port() == 0 ? SHARED_FREE_PORT : settings.port(), settings.host())
        .onSuccess(listening -> boundPort.set(listening.actualPort()));
  }

  /** Clients hang up all the time, and Vert.x would log each as an error. */
  static void noteBroken(Throwable cause) {
    LOG.debug("A client's connection broke", cause);
  }

  @Override
  public Future<?> stop() {
    if (api != null) {
      api.closeSockets();
    }
    return server == null ? Future.succeededFuture() : server.shutdown(GRACE);
  }
}
