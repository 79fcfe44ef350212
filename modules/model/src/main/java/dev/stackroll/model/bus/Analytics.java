package dev.stackroll.model.bus;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** What the analytics query verticles answer. They enforce the configured time limit themselves. */
public final class Analytics {
  /** Only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  private static final Topic<String> ABANDONED = new Topic<>("analytics.abandoned", String.class);

  public static final Endpoint<AnalyticsQuery, AnalyticsResult> QUERY =
      new Endpoint<>("analytics.query", DEADLINE, new Wire<>(Wire.Home.QUERY) {});
  public static final Endpoint<FunnelQuery, FunnelResult> FUNNEL =
      new Endpoint<>("analytics.funnel", DEADLINE, new Wire<>(Wire.Home.QUERY) {});
  public static final Endpoint<ImpactQuery, ImpactResult> IMPACT =
      new Endpoint<>("analytics.impact", DEADLINE, new Wire<>(Wire.Home.QUERY) {});

  /** What every question has. */
  public interface Request {
    long projectId();

    /** The moment that relative times count from. */
    Instant now();

    /** Shared by the questions of one caller, who may {@linkplain #abandon abandon} them by it. */
    String ticket();
  }

  private Analytics() {}

  /** Stops the questions under way that have this ticket. */
  public static void abandon(Vertx vertx, String ticket) {
    ABANDONED.publish(vertx, ticket);
  }

  public static Future<Void> onAbandoned(Vertx vertx, Consumer<String> action) {
    return ABANDONED.subscribe(vertx, action).completion();
  }
}
