package dev.stackroll.analytics.backfill;

import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.search.Elasticsearch;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;

/** Rebuilds the history of new definitions, and deletes the rows of dropped ones. */
public final class BackfillVerticle extends VerticleBase {
  private final Database database;
  private final PostgresSettings postgres;
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final AnalyticsRules analyticsRules;
  private final Clock clock;

  // SHIM: use the other constructor.
  public BackfillVerticle(Services services) {
    this(
        services.database(),
        services.postgres(),
        services.elasticsearch(),
        services.writePath(),
        services.projects(),
        services.rules(),
        services.clock());
  }

  public BackfillVerticle(
      Database database,
      PostgresSettings postgres,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRules analyticsRules,
      Clock clock) {
    this.database = database;
    this.postgres = postgres;
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.analyticsRules = analyticsRules;
    this.clock = clock;
  }

  /** Starts new work ahead of the timer. If the call is lost, the timer makes up for it. */
  public static void wake(Vertx vertx) {
    ChoresVerticle.WAKE.ask(vertx, Endpoint.Nothing.NOTHING);
  }

  @Override
  public Future<?> start() {
    return vertx.deployVerticle(
        new ChoresVerticle(
            vertx, database, postgres, elasticsearch, writePath, projects, analyticsRules, clock),
        new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER));
  }
}
