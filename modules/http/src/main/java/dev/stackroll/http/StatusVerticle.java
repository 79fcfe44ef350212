package dev.stackroll.http;

import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** Answers for the health and metrics of a node that serves no API. */
public final class StatusVerticle extends VerticleBase {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

  private final HttpSettings settings;
  private final Backend backend;
  private volatile int port;

  public StatusVerticle(HttpSettings settings, Backend backend) {
    this.settings = settings;
    this.backend = backend;
  }

  /** The one that is bound, once it is deployed. */
  public int port() {
    return port;
  }

  @Override
  public Future<?> start() {
    Map<String, Supplier<Future<Reply>>> probes = new StatusRoutes(vertx, backend).probes();
    var problems = new ProblemReplies(backend.meters());
    return vertx
        .createHttpServer(
            new HttpServerOptions()
                .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds())
                .setHttp2ClearTextEnabled(false))
        .connectionHandler(connection -> connection.exceptionHandler(HttpVerticle::noteBroken))
        .requestHandler(
            request ->
                probes
                    .getOrDefault(Strings.nullToEmpty(request.path()), StatusVerticle::noApi)
                    .get()
                    .otherwise(failure -> problems.of(request, failure, null))
                    .onSuccess(reply -> reply.send(request.response())))
        .listen(settings.port(), settings.host())
        .onSuccess(listening -> port = listening.actualPort());
  }

  private static Future<Reply> noApi() {
    return Future.failedFuture(
        new Problem(
            Problem.Code.NOT_FOUND,
            "This node answers only /health/live, /health/ready and /metrics. Ask one that has the"
                + " role http."));
  }
}
