package dev.stackroll.analytics;

import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.RemoteCodec.Target;
import dev.stackroll.messaging.Topic;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.FunnelQuery;
import dev.stackroll.model.query.FunnelResult;
import dev.stackroll.model.query.ImpactQuery;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;

/** The endpoints that the analytics query verticles serve, and the one that they ask. */
public final class AnalyticsEndpoints {
  /** The verticles enforce the configured time limit, so this only guards against a lost reply. */
  private static final Duration DEADLINE = Duration.ofMinutes(11);

  static final Topic<String> ABANDONED = new Topic<>("analytics.abandoned", String.class);

  public static final Endpoint<AnalyticsQuery, AnalyticsResult> QUERY =
      new Endpoint<>("analytics.query", DEADLINE, new RemoteCodec<>(Target.QUERY_NODE) {});
  public static final Endpoint<FunnelQuery, FunnelResult> FUNNEL =
      new Endpoint<>("analytics.funnel", DEADLINE, new RemoteCodec<>(Target.QUERY_NODE) {});
  public static final Endpoint<ImpactQuery, ImpactResult> IMPACT =
      new Endpoint<>("analytics.impact", DEADLINE, new RemoteCodec<>(Target.QUERY_NODE) {});

  /** The drill-downs of one query that was answered. */
  public record DrillDowns(long projectId, List<QueryPlan.DrillDown> reads) {}

  /** Tells the job that keeps automatic rollups what is asked. A lost request does no harm. */
  public static final Endpoint<DrillDowns, Nothing> NOTE_DRILL_DOWNS =
      new Endpoint<>(
          "analytics.drill-downs",
          Duration.ofSeconds(5),
          new RemoteCodec<>(Target.SINGLETON_NODE) {});

  private AnalyticsEndpoints() {}

  /** Stops the running queries that have this ticket. */
  public static void abandon(Vertx vertx, String ticket) {
    ABANDONED.publish(vertx, ticket);
  }
}
