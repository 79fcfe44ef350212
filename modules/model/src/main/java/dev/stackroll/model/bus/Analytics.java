package dev.stackroll.model.bus;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Consumer;

/** The endpoints that the analytics query verticles serve. */
public final class Analytics {
  /** The verticles enforce the configured time limit, so this only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  private static final Topic<String> ABANDONED = new Topic<>("analytics.abandoned", String.class);

  public static final Endpoint<AnalyticsQuery, AnalyticsResult> QUERY =
      new Endpoint<>("analytics.query", DEADLINE, new Wire<>(Wire.Home.QUERY) {});
  public static final Endpoint<FunnelQuery, FunnelResult> FUNNEL =
      new Endpoint<>("analytics.funnel", DEADLINE, new Wire<>(Wire.Home.QUERY) {});
  public static final Endpoint<ImpactQuery, ImpactResult> IMPACT =
      new Endpoint<>("analytics.impact", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  // SHIM: use AnalyticsRequest, also in the implements clauses of the three query records.
  public interface Request extends AnalyticsRequest {}

  private Analytics() {}

  /** Stops the running queries that have this ticket. */
  public static void abandon(Vertx vertx, String ticket) {
    ABANDONED.publish(vertx, ticket);
  }

  public static Future<Void> onAbandoned(Vertx vertx, Consumer<String> action) {
    return ABANDONED.subscribe(vertx, action).completion();
  }
}
