package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What anyone may ask about the server. None of it holds a project's data. */
final class StatusRoutes {
  static final String LIVE = "/health/live";

  /** Shorter than the patience of most load balancers, so that they hear the reason. */
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(4);

  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final Vertx vertx;
  private final Backend backend;

  StatusRoutes(Vertx vertx, Backend backend) {
    this.vertx = vertx;
    this.backend = backend;
  }

  List<Route> routes() {
    List<Route> routes = new ArrayList<>();
    probes()
        .forEach((path, probe) -> routes.add(Route.get(path, Need.NOTHING, call -> probe.get())));
    routes.add(Route.get(API + "/about", Need.NOTHING, call -> Future.succeededFuture(about())));
    routes.add(Route.get(API + "/openapi.json", Need.NOTHING, call -> openApi()));
    return routes;
  }

  /** By path, what every node answers. */
  Map<String, Supplier<Future<Reply>>> probes() {
    return Map.of(
        LIVE,
        () -> Future.succeededFuture(up()),
        "/health/ready",
        this::ready,
        "/metrics",
        this::metrics);
  }

  private static Reply up() {
    return Reply.ok(Json.object().put("status", "up"));
  }

  private Future<Reply> ready() {
    List<Future<Void>> checks = new ArrayList<>();
    backend.storeChecks().forEach((store, check) -> checks.add(answers(store, check)));
    return Future.all(checks).map(up());
  }

  /** The cause stays out of the reply, since it may name hosts and users. */
  private static Future<Void> answers(String store, Supplier<Future<Void>> check) {
    String message = "%s does not answer. Check that it runs and is healthy.".formatted(store);
    return check
        .get()
        .timeout(CHECK_TIMEOUT)
        .recover(failure -> Future.failedFuture(new Problem(STORAGE_FAILURE, message, failure)));
  }

  private Future<Reply> metrics() {
    return vertx.executeBlocking(
        () -> Reply.of(200, PROMETHEUS_TEXT, backend.prometheusText().get().getBytes(UTF_8)));
  }

  private Reply about() {
    return Reply.ok(Json.object().put("name", "Stackroll").put("version", backend.version()));
  }

  private Future<Reply> openApi() {
    return vertx.executeBlocking(
        () -> {
          ObjectNode document = OpenApi.document();
          document.withObjectProperty("info").put("version", backend.version());
          return Reply.ok(document);
        });
  }
}
