package dev.stackroll.server;

import dev.stackroll.analytics.AnalyticsQueryVerticle;
import dev.stackroll.analytics.Services;
import dev.stackroll.analytics.amendments.AmendmentsVerticle;
import dev.stackroll.analytics.backfill.BackfillVerticle;
import dev.stackroll.analytics.removal.RemovalVerticle;
import dev.stackroll.catalog.AnalyticsRules;
import dev.stackroll.catalog.Caches;
import dev.stackroll.catalog.ClusterStart;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Domains;
import dev.stackroll.catalog.Nodes;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.SchemaClaim;
import dev.stackroll.catalog.StackOccurrences;
import dev.stackroll.catalog.StackTriage;
import dev.stackroll.catalog.Stacks;
import dev.stackroll.catalog.Tokens;
import dev.stackroll.http.Backend;
import dev.stackroll.http.Tracking;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Role;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.search.CopierVerticle;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.EventIndex;
import dev.stackroll.search.Indices;
import dev.stackroll.search.QueryVerticle;
import dev.stackroll.server.cluster.ClusterNode;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deploys the verticles that stand behind every way in. */
final class Parts {
  private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

  /** For routes, queries and the copier. The write path has connections of its own. */
  private static final int SHARED_CONNECTIONS = 8;

  /**
   * In a cluster the duties have their own: one each for the copier, amendments, erasures and
   * sweeps.
   */
  private static final int DUTY_CONNECTIONS = 4;

  /** A node that is leaving holds its lanes no longer than this for a last flush. */
  private static final Duration HANDOVER_FLUSH = Duration.ofSeconds(3);

  private final Vertx vertx;
  private final Settings settings;
  private final Stores stores;
  private final Clock clock;
  private final PrometheusMeterRegistry meters;
  private final Teardown teardown;

  /** Null for a server on its own. */
  private final @Nullable ClusterNode node;

  private final PostgresSettings postgres;
  private final Caches caches;
  private final Database database;
  private final Elasticsearch elasticsearch;
  private final ProjectSettings projectSettings;

  private Parts(
      Vertx vertx,
      Settings settings,
      Stores stores,
      Clock clock,
      PrometheusMeterRegistry meters,
      Teardown teardown) {
    this.vertx = vertx;
    this.settings = settings;
    this.stores = stores;
    this.clock = clock;
    this.meters = meters;
    this.teardown = teardown;
    node = settings.cluster() == null ? null : new ClusterNode(vertx, settings, stores.postgres());
    postgres = node == null ? stores.postgres() : node.postgres();
    caches = node == null ? Caches.alone() : node.caches();
    database = new Database(vertx, postgres, "api", SHARED_CONNECTIONS);
    teardown.addAsync(database::close);
    elasticsearch = new Elasticsearch(vertx, stores.elasticsearch());
    teardown.addAsync(elasticsearch::close);
    projectSettings = new ProjectSettings(database, caches);
  }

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
    return new Parts(vertx, settings, stores, clock, meters, teardown).backend(adminToken, places);
  }

  private Backend backend(String adminToken, Place.Locator places) {
    Map<String, Supplier<Future<Void>>> checks = new HashMap<>();
    checks.put("PostgreSQL", database::ping);
    checks.put("Elasticsearch", elasticsearch::health);
    if (node != null) {
      checks.putAll(node.checks());
    }
    Services services = node == null ? startAlone() : startAsNode(node, adminToken);
    return new Backend(
        Installation.version(),
        adminToken,
        clock,
        services.projects(),
        new Tokens(database, clock),
        new Stacks(database),
        new StackTriage(database, clock),
        new StackOccurrences(database),
        services.writePath(),
        projectSettings,
        services,
        new Tracking(places, new Domains(database, caches)),
        Map.copyOf(checks),
        meters,
        meters::scrape);
  }

  private Services startAlone() {
    SchemaClaim claim = SchemaClaim.take(vertx, postgres).await();
    teardown.addAsync(claim::release);
    requireNoCluster();
    Indices.prepare(elasticsearch, database).await();
    deploy(new CopierVerticle(elasticsearch, database, clock, meters), teardown);
    WritePath writePath =
        WritePath.start(
                vertx,
                settings.ingestion(),
                postgres,
                projectSettings,
                new EventReader(settings.bodyLimits()),
                EventIndex.of(elasticsearch),
                clock,
                meters)
            .await();
    teardown.addAsync(writePath::stop);
    Services services =
        services(database, postgres, elasticsearch, writePath, new Projects(database, caches));
    deployQueries(services);
    deployChores(services, teardown);
    return services;
  }

  /** A server on its own would take every lane, and the cluster would not take them back. */
  private void requireNoCluster() {
    var nodes = new Nodes(database);
    // A node that was only paused must then join anew, which takes its lanes back.
    nodes.evictExpired().await();
    if (nodes.roster().await().seats().stream().anyMatch(seat -> !seat.expired())) {
      throw SettingValues.wrong(
          Setting.CLUSTER_MEMBERS,
          "set, since a cluster uses this schema. Or stop its nodes, and wait %d s"
              .formatted(Nodes.LEASE.toSeconds()));
    }
  }

  private Services startAsNode(ClusterNode self, String adminToken) {
    // Two nodes that found no lookup index would each build one.
    ClusterStart.inTurn(postgres, () -> Indices.prepare(elasticsearch, database).await());
    teardown.addAsync(self::leave);
    var leased = new Elasticsearch(vertx, stores.elasticsearch(), self.membership()::requireLease);
    teardown.addAsync(leased::close);
    WritePath writePath =
        WritePath.startOnNode(
                vertx,
                settings.ingestion(),
                postgres,
                projectSettings,
                new EventReader(settings.bodyLimits()),
                EventIndex.of(leased),
                clock,
                meters,
                self.membership())
            .await();
    teardown.addAsync(writePath::halt);
    Services services =
        services(database, postgres, elasticsearch, writePath, new Projects(database, caches));
    if (settings.has(Role.QUERY)) {
      deployQueries(services);
    }
    teardown.addAsync(self::stopFollowing);
    self.join(
        Installation.version(),
        elasticsearch.identity().await(),
        adminToken,
        writePath,
        seat -> startDuties(self, seat, services));
    // What is not flushed is replayed by the next owner, so it is no failure of this node's.
    teardown.addAsync(
        () ->
            writePath
                .drain()
                .timeout(HANDOVER_FLUSH)
                .onFailure(
                    failure ->
                        LOG.info(
                            "Events may stay in the journal for the next owner: {}",
                            failure.getMessage()))
                .otherwiseEmpty());
    return services;
  }

  /**
   * They reach both stores through clients of their own, which work only while the seat is held.
   */
  private Runnable startDuties(ClusterNode self, long seat, Services shared) {
    var duties = new Teardown();
    try {
      PostgresSettings fenced = postgres.fencedBy(seat);
      var pool = new Database(vertx, fenced, "duties", DUTY_CONNECTIONS);
      duties.addAsync(pool::close);
      var engine = new Elasticsearch(vertx, stores.elasticsearch(), () -> self.requireSeat(seat));
      duties.addAsync(engine::close);
      deploy(new CopierVerticle(engine, pool, clock, meters), duties);
      deployChores(services(pool, fenced, engine, shared.writePath(), shared.projects()), duties);
      return duties::close;
    } catch (RuntimeException failure) {
      try (duties) {
        throw failure;
      }
    }
  }

  private Services services(
      Database pool,
      PostgresSettings connections,
      Elasticsearch engine,
      WritePath writePath,
      Projects projects) {
    return new Services(
        pool,
        connections,
        engine,
        writePath,
        projects,
        new AnalyticsRules(pool),
        settings.queryLimits(),
        clock,
        meters);
  }

  /** They serve until Vert.x closes, so that no read fails while the rest is stopping. */
  private void deployQueries(Services services) {
    vertx
        .deployVerticle(
            () -> new QueryVerticle(elasticsearch, database, settings.queryLimits(), meters),
            new DeploymentOptions().setInstances(settings.queryInstances()))
        .await();
    vertx
        .deployVerticle(
            () -> new AnalyticsQueryVerticle(services),
            new DeploymentOptions().setInstances(settings.analyticsInstances()))
        .await();
  }

  private void deployChores(Services services, Teardown owner) {
    deploy(new AmendmentsVerticle(services), owner);
    deploy(new BackfillVerticle(services), owner);
    deploy(new RemovalVerticle(services), owner);
  }

  private void deploy(VerticleBase verticle, Teardown owner) {
    String id = vertx.deployVerticle(verticle).await();
    owner.addAsync(() -> vertx.undeploy(id));
  }
}
