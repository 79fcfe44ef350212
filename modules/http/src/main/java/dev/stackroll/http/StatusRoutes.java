package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.STORAGE_FAILURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stackroll.api.access.Need;
import dev.stackroll.api.admin.StoreOutage;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.api.operation.Route;
import dev.stackroll.messaging.StoreWatch;
import dev.stackroll.model.Problem;
import dev.stackroll.model.schema.Property;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Answers for the health and the metrics of a node. None of it holds a project's data.
 *
 * @param storeChecks for each store's name, a question that succeeds while the store can be read
 * @param prometheusText gives the present values of the meters, and may block
 */
@Doc(tag = "status")
public record StatusRoutes(
    Vertx vertx,
    List<StoreWatch> stores,
    Map<String, Supplier<Future<Void>>> storeChecks,
    Supplier<String> prometheusText) {
  static final String LIVE = "/health/live";

  /** Most load balancers wait longer than this, and so they hear the reason for a failure. */
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(4);

  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  public record Health(@Property(choices = "up") String status) {}

  @Route(at = "GET /health/live", needs = Need.NOTHING)
  @Doc(summary = "Check that the process answers", reply = "It does.")
  public Future<Health> checkLive() {
    return Future.succeededFuture(new Health("up"));
  }

  @Route(at = "GET /health/ready", needs = Need.NOTHING)
  @Doc(summary = "Check that both stores answer", reply = "They do.")
  public Future<Health> checkReady() {
    List<StoreOutage> outages = StoreOutage.among(stores);
    if (!outages.isEmpty()) {
      String message = outages.stream().map(StoreOutage::message).collect(joining(" "));
      return Future.failedFuture(new Problem(STORAGE_FAILURE, message));
    }
    List<Future<Void>> checks = new ArrayList<>();
    storeChecks.forEach((store, check) -> checks.add(requireAnswer(store, check)));
    return Future.all(checks).map(new Health("up"));
  }

  /** It asks no store, so every open dashboard can poll it, also while nobody can sign in. */
  @Route(at = "GET /health/outages", needs = Need.NOTHING)
  @Doc(summary = "List the stores that do not answer", reply = "None, while all is well.")
  public Future<List<StoreOutage>> listOutages() {
    return Future.succeededFuture(StoreOutage.among(stores));
  }

  @Route(at = "GET /metrics", needs = Need.NOTHING)
  @Doc(summary = "Get the server's metrics", reply = "For Prometheus.", replyType = "text/plain")
  public Future<Reply<String>> getMetrics() {
    return vertx.executeBlocking(
        () -> Reply.ofBytes(PROMETHEUS_TEXT, prometheusText.get().getBytes(UTF_8)));
  }

  /** The cause stays out of the reply, since it may name hosts and users. */
  private static Future<Void> requireAnswer(String store, Supplier<Future<Void>> check) {
    String message =
        "%s does not answer, or cannot read all of its data. Check that it runs and is healthy."
            .formatted(store);
    return check
        .get()
        .timeout(CHECK_TIMEOUT)
        .recover(failure -> Future.failedFuture(new Problem(STORAGE_FAILURE, message, failure)));
  }
}
