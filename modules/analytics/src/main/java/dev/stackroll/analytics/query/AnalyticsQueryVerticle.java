package dev.stackroll.analytics.query;

import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.Database;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Analytics;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import dev.stackroll.search.query.Engine;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Answers {@link Analytics#QUERY}. It keeps nothing between queries, and caches no result. */
public final class AnalyticsQueryVerticle extends VerticleBase {
  /** A pool of its own, so that slow reports hold up no other call. */
  private static final int CONNECTIONS = 8;

  /** A page of reports is a few dozen queries. */
  private static final int MAX_RUNNING = 64;

  private final Services services;
  private final AtomicLong heldBytes = new AtomicLong();
  private @Nullable Database database;
  private int running;

  public AnalyticsQueryVerticle(Services services) {
    this.services = services;
  }

  @Override
  public Future<?> start() {
    Database rollups =
        Database.keyed(
            vertx, services.postgres(), "analytics", CONNECTIONS, services.queryLimits().timeout());
    database = rollups;
    WorkerExecutor workers =
        vertx.createSharedWorkerExecutor(
            "stackroll-analytics", Runtime.getRuntime().availableProcessors());
    io.micrometer.core.instrument.Timer timer =
        services.meters().timer("stackroll.query", "endpoint", Analytics.QUERY.name());
    return Analytics.QUERY.serve(
        vertx,
        query -> {
          var sample = io.micrometer.core.instrument.Timer.start(services.meters());
          return admit(query, rollups, workers).onComplete(outcome -> sample.stop(timer));
        });
  }

  @Override
  public Future<?> stop() {
    return database == null ? Future.succeededFuture() : database.close();
  }

  private Future<AnalyticsResult> admit(
      AnalyticsQuery query, Database rollups, WorkerExecutor workers) {
    if (running == MAX_RUNNING) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "%d analytics queries are running already. Try again shortly.".formatted(MAX_RUNNING));
    }
    running++;
    Duration limit = services.queryLimits().timeout();
    var run = new Run(workers, limit, heldBytes);
    var engine = new Engine(services.elasticsearch(), limit);
    return services
        .rules()
        .current(query.projectId())
        .compose(
            rules ->
                run.compute(
                    () ->
                        new Answer(
                            new Sources(
                                run,
                                rollups,
                                engine,
                                new Question(query, rules, services.queryLimits().filter())))))
        .compose(Answer::find)
        .timeout(limit.toMillis(), TimeUnit.MILLISECONDS)
        .recover(
            failure ->
                Future.failedFuture(
                    failure instanceof TimeoutException ? run.outOfTime() : failure))
        .andThen(
            outcome -> {
              running--;
              run.end();
            });
  }
}
