package dev.stackroll.maintenance.backfill;

import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.writer.BackfillRowWriter;
import dev.stackroll.search.client.Elasticsearch;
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
  private final AnalyticsRulesStore rulesStore;
  private final Clock clock;

  public BackfillVerticle(
      Database database,
      PostgresSettings postgres,
      Elasticsearch elasticsearch,
      WritePath writePath,
      Projects projects,
      AnalyticsRulesStore rulesStore,
      Clock clock) {
    this.database = database;
    this.postgres = postgres;
    this.elasticsearch = elasticsearch;
    this.writePath = writePath;
    this.projects = projects;
    this.rulesStore = rulesStore;
    this.clock = clock;
  }

  @Override
  public Future<?> start() {
    Database ownPool = Database.forKeyLookups(vertx, postgres, "backfill", 1, CONNECTION_TIMEOUT);
    var changes = new RuleChanges(vertx, database, projects, clock);
    var backfills = new BackfillStore(database);
    var rows = new BackfillRowWriter(ownPool);
    var backfiller =
        new Backfiller(backfills, rows, changes, elasticsearch, writePath, rulesStore, clock);
    var cleaner = new DroppedRowsCleaner(database, ownPool, writePath);
    return vertx.deployVerticle(
        new BackfillWorkerVerticle(backfiller, cleaner, writePath, ownPool),
        new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER));
  }
}
