package dev.stackroll.server;

import dev.stackroll.analytics.AnalyticsQueryVerticle;
import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.amendments.AmendmentsVerticle;
import dev.stackroll.analytics.backfill.BackfillVerticle;
import dev.stackroll.analytics.removal.RemovalVerticle;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Domains;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.StackOccurrences;
import dev.stackroll.catalog.StackTriage;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.catalog.Tokens;
import dev.stackroll.http.Backend;
import dev.stackroll.http.Tracking;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.search.CopierVerticle;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.EventIndex;
import dev.stackroll.search.Indices;
import dev.stackroll.search.QueryVerticle;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** Deploys the verticles that stand behind every way in. */
final class Parts {
  /** For routes, queries and the copier. The write path has connections of its own. */
  private static final int SHARED_CONNECTIONS = 8;

  private Parts() {}

  /** Blocks. Whatever it has started is in the teardown. */
  static Backend deploy(
      Vertx vertx,
      Settings settings,
      Stores stores,
      String adminToken,
      Place.Locator places,
      Clock clock,
      PrometheusMeterRegistry meters,
      Teardown teardown) {
    var database = new Database(vertx, stores.postgres(), "api", SHARED_CONNECTIONS);
    teardown.addAsync(database::close);
    var elasticsearch = new Elasticsearch(vertx, stores.elasticsearch());
    teardown.addAsync(elasticsearch::close);
    Indices.prepare(elasticsearch, database).await();

    String copier =
        vertx.deployVerticle(new CopierVerticle(elasticsearch, database, clock, meters)).await();
    teardown.addAsync(() -> vertx.undeploy(copier));
    vertx
        .deployVerticle(
            () -> new QueryVerticle(elasticsearch, database, settings.queryLimits(), meters),
            new DeploymentOptions().setInstances(settings.queryInstances()))
        .await();
    var projectSettings = new ProjectSettings(database);
    WritePath writePath =
        WritePath.start(
                vertx,
                settings.ingestion(),
                stores.postgres(),
                projectSettings,
                new EventReader(settings.bodyLimits()),
                EventIndex.of(elasticsearch),
                clock,
                meters)
            .await();
    teardown.addAsync(writePath::stop);

    var projects = new Projects(database);
    var analytics =
        new Services(
            database,
            stores.postgres(),
            elasticsearch,
            writePath,
            projects,
            new AnalyticsRules(database),
            settings.queryLimits(),
            clock,
            meters);
    for (VerticleBase verticle :
        List.of(
            new AnalyticsQueryVerticle(analytics),
            new AmendmentsVerticle(analytics),
            new BackfillVerticle(analytics),
            new RemovalVerticle(analytics))) {
      String id = vertx.deployVerticle(verticle).await();
      teardown.addAsync(() -> vertx.undeploy(id));
    }

    return new Backend(
        Installation.version(),
        adminToken,
        clock,
        projects,
        new Tokens(database, clock),
        new Stacks(database),
        new StackTriage(database, clock),
        new StackOccurrences(database),
        writePath,
        projectSettings,
        analytics,
        new Tracking(places, new Domains(database)),
        Map.of("PostgreSQL", database::ping, "Elasticsearch", elasticsearch::health),
        meters,
        meters::scrape);
  }
}
