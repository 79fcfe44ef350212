package dev.stackroll.analytics.backfill;

import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.rollup.RebuiltRows;
import dev.stackroll.search.Elasticsearch;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;

/** Rebuilds the history of new definitions, and deletes the rows of dropped ones. */
public final class BackfillVerticle extends VerticleBase {
  private static final Duration CONNECTION_TIMEOUT = Duration.ofSeconds(3);

  private final Database database;
  private final PostgresSettings postgres;
  private final Elasticsearch elasticsearch;
  private final WritePath writePath;
  private final Projects projects;
  private final AnalyticsRules analyticsRules;
  private final Clock clock;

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

  @Override
  public Future<?> start() {
    Database ownPool = Database.keyed(vertx, postgres, "backfill", 1, CONNECTION_TIMEOUT);
    var changes = new RuleChanges(vertx, database, projects, clock);
    var backfiller =
        new Backfiller(
            new Backfills(database),
            new RebuiltRows(ownPool),
            changes,
            elasticsearch,
            writePath,
            analyticsRules,
            clock);
    var cleaner = new DroppedRowsCleaner(database, ownPool, writePath);
    return vertx.deployVerticle(
        new BackfillWorkerVerticle(backfiller, cleaner, writePath, ownPool),
        new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER));
  }
}
