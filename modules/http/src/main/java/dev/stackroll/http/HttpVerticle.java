package dev.stackroll.http;

import dev.stackroll.http.core.HttpSettings;
import dev.stackroll.http.live.LiveFeed;
import dev.stackroll.http.live.LiveSocket;
import dev.stackroll.search.endpoints.CopierEndpoints;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for HTTP. Any number of them share one port. */
public final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);

  /** A character of three UTF-8 bytes takes nine once it is percent-encoded. */
  private static final int ENCODED_BYTES_PER_CHARACTER = 9;

  /** This leaves room for the rest of a request line, which at most is a full list of stack ids. */
  private static final int LINE_BYTES_BESIDE_FILTER = 32 * 1024;

  /** Browsers send this host's cookies along, whoever set them. */
  private static final int MAX_HEADER_BYTES = 32 * 1024;

  /** A connection is also silent while it waits, so this outlasts the slowest request. */
  private static final Duration IDLE_TIMEOUT = CopierEndpoints.REBUILD.timeout().plusMinutes(1);

  /** Requests in progress may take this long to finish at shutdown. */
  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(10);

  /** Verticles that name the same negative port share one free port. */
  private static final int SHARED_FREE_PORT = -1;

  /** The id of the running verticles, and the port that they listen on. */
  public record Listening(String id, int port) {}

  private final HttpSettings settings;
  private final SharedLimits limits;
  private final Function<LiveFeed, ApiRouter> routerWith;
  private final AtomicInteger boundPort;
  private @Nullable LiveFeed liveFeed;
  private @Nullable HttpServer server;

  private HttpVerticle(
      HttpSettings settings,
      SharedLimits limits,
      Function<LiveFeed, ApiRouter> routerWith,
      AtomicInteger boundPort) {
    this.settings = settings;
    this.limits = limits;
    this.routerWith = routerWith;
    this.boundPort = boundPort;
  }

  /** Each verticle has a live feed of its own, and asks for a router that uses it. */
  public static Future<Listening> deploy(
      Vertx vertx,
      HttpSettings settings,
      SharedLimits limits,
      Function<LiveFeed, ApiRouter> routerWith,
      int instances) {
    var boundPort = new AtomicInteger();
    return vertx
        .deployVerticle(
            () -> new HttpVerticle(settings, limits, routerWith, boundPort),
            new DeploymentOptions().setInstances(instances))
        .map(id -> new Listening(id, boundPort.get()));
  }

  @Override
  public Future<?> start() {
    liveFeed = new LiveFeed(vertx);
    ApiRouter api = routerWith.apply(liveFeed);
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
            .connectionHandler(this::accept)
            .requestHandler(api.router())
            .invalidRequestHandler(api::refuseInvalid);
    return server
        .listen(settings.port() == 0 ? SHARED_FREE_PORT : settings.port(), settings.host())
        .onSuccess(listening -> boundPort.set(listening.actualPort()));
  }

  private void accept(HttpConnection connection) {
    limits.connections().opened(connection.exceptionHandler(HttpVerticle::logBrokenConnection));
  }

  /** Clients hang up all the time, and Vert.x would log each as an error. */
  static void logBrokenConnection(Throwable cause) {
    LOG.debug("A client's connection broke", cause);
  }

  @Override
  public Future<?> stop() {
    if (liveFeed != null) {
      liveFeed.stop();
    }
    return server == null ? Future.succeededFuture() : server.shutdown(SHUTDOWN_GRACE);
  }
}
