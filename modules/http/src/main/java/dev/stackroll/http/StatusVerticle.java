package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.NOT_FOUND;

import com.google.common.base.Strings;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.http.core.ProblemReplies;
import dev.stackroll.http.core.ReplyWriter;
import dev.stackroll.model.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;

/** Answers for the health and metrics of a node that serves no API. */
public final class StatusVerticle extends VerticleBase {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);
  private static final String ONLY_STATUS =
      "This node answers only /health/live, /health/ready and /metrics. Ask one that has the role"
          + " http.";

  private final String host;
  private final StatusRoutes status;
  private final ProblemReplies problems;
  private volatile int port;

  public StatusVerticle(String host, int port, StatusRoutes status, MeterRegistry meters) {
    this.host = host;
    this.port = port;
    this.status = status;
    this.problems = new ProblemReplies(meters);
  }

  /** Gives the port that was bound, once the verticle is deployed. */
  public int port() {
    return port;
  }

  @Override
  public Future<?> start() {
    var options =
        new HttpServerOptions()
            .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds())
            .setHttp2ClearTextEnabled(false);
    return vertx
        .createHttpServer(options)
        .connectionHandler(
            connection -> connection.exceptionHandler(HttpVerticle::logBrokenConnection))
        .requestHandler(this::serve)
        .listen(port, host)
        .onSuccess(listening -> port = listening.actualPort());
  }

  private void serve(HttpServerRequest request) {
    probe(Strings.nullToEmpty(request.path()))
        .<Reply<?>>map(reply -> reply.withStatus(200))
        .otherwise(failure -> problems.of(request, failure, null))
        .onSuccess(reply -> ReplyWriter.sendWhole(reply, request));
  }

  private Future<Reply<String>> probe(String path) {
    return switch (path) {
      case StatusRoutes.LIVE -> status.checkLive().map(Reply::ofJson);
      case "/health/ready" -> status.checkReady().map(Reply::ofJson);
      case "/metrics" -> status.getMetrics();
      default -> Future.failedFuture(new Problem(NOT_FOUND, ONLY_STATUS));
    };
  }
}
