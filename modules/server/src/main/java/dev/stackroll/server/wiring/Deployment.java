package dev.stackroll.server.wiring;

import dev.stackroll.alerts.AlertsVerticle;
import dev.stackroll.alerts.outbound.WebhookAddressPolicy;
import dev.stackroll.analytics.AnalyticsQueryVerticle;
import dev.stackroll.analytics.rules.RuleChanges;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.catalog.projects.DomainClaims;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.cluster.CacheInvalidation;
import dev.stackroll.cluster.ClusterSettings;
import dev.stackroll.cluster.ClusterStartup;
import dev.stackroll.cluster.NodeLeases;
import dev.stackroll.cluster.NodeRole;
import dev.stackroll.cluster.node.ClusterNode;
import dev.stackroll.http.StatusRoutes;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.maintenance.amendments.AmendmentsVerticle;
import dev.stackroll.maintenance.automatic.AutomaticRollups;
import dev.stackroll.maintenance.automatic.AutomaticRollupsVerticle;
import dev.stackroll.maintenance.backfill.BackfillVerticle;
import dev.stackroll.maintenance.removal.RemovalVerticle;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.postgres.SingleServerLock;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.tracking.VisitorPlace;
import dev.stackroll.rollup.blocks.FormerRowMover;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.QueryVerticle;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.copier.CopierVerticle;
import dev.stackroll.search.documents.EventIndex;
import dev.stackroll.search.format.IndexFormat;
import dev.stackroll.search.format.RewriterVerticle;
import dev.stackroll.search.setup.IndexSetup;
import dev.stackroll.server.settings.Installation;
import dev.stackroll.server.settings.Setting;
import dev.stackroll.server.settings.Settings;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the clients of both stores, and deploys the verticles that do the work behind the API: the
 * write path, the query verticles and the singleton jobs. Whatever it starts is in the teardown.
 */
public final class Deployment {
  private static final Logger LOG = LoggerFactory.getLogger(Deployment.class);

  /** Routes, queries and the copier share these. The write path has connections of its own. */
  private static final int SHARED_CONNECTIONS = 8;

  /** In a cluster, the copier, amendments, erasures and sweeps each get a connection. */
  private static final int SINGLETON_JOB_CONNECTIONS = 4;

  /** A node that is leaving holds its lanes no longer than this for a last flush. */
  private static final Duration HANDOVER_FLUSH_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration UPGRADE_CONNECT_TIMEOUT = Duration.ofSeconds(30);

  private final Vertx vertx;
  private final Settings settings;
  private final StoreLocations stores;
  private final Clock clock;
  private final PrometheusMeterRegistry meters;
  private final Teardown teardown;

  /** A server that runs on its own has no node. */
  private final @Nullable ClusterNode node;

  private final PostgresSettings postgres;
  private final CacheInvalidation caches;
  private final Database database;
  private final Elasticsearch elasticsearch;
  private final StoreWatches watches;

  /** Somebody waits for a read, whereas a background job can sit out an outage. */
  private final Elasticsearch elasticsearchForReads;

  private final Projects projects;
  private final ProjectSettings projectSettings;
  private final AnalyticsRulesStore rules;

  public Deployment(
      Vertx vertx,
      Settings settings,
      StoreLocations stores,
      Clock clock,
      PrometheusMeterRegistry meters,
      Teardown teardown) {
    this.vertx = vertx;
    this.settings = settings;
    this.stores = stores;
    this.clock = clock;
    this.meters = meters;
    this.teardown = teardown;
    ClusterSettings cluster = settings.cluster();
    node =
        cluster == null
            ? null
            : new ClusterNode(
                vertx,
                stores.postgres(),
                cluster.roles(),
                settings.ingestion().workers(),
                settings.ingestion().rollupWriters());
    postgres = node == null ? stores.postgres() : node.postgres();
    caches = node == null ? CacheInvalidation.alone() : node.caches();
    database = new Database(vertx, postgres, "api", SHARED_CONNECTIONS);
    teardown.addAsync(database::close);
    elasticsearch = new Elasticsearch(vertx, stores.elasticsearch());
    teardown.addAsync(elasticsearch::close);
    watches = StoreWatches.open(vertx, postgres, stores.elasticsearch(), teardown);
    elasticsearchForReads = elasticsearch.forReads(watches.elasticsearch());
    projects = new Projects(database, caches);
    projectSettings = new ProjectSettings(database, caches);
    rules = new AnalyticsRulesStore(database);
  }

  /** This blocks until the server can accept events and answer queries. */
  public WritePath start(String adminToken) {
    watches.all().forEach(watch -> deploy(watch, teardown));
    return node == null ? startAlone() : startAsNode(node, adminToken);
  }

  /** No new or regressed stack is announced until {@code hostIsListening} completes. */
  public void deployAlerts(CompletionStage<?> hostIsListening) {
    var policy = new WebhookAddressPolicy(settings.alertNetworks());
    URI publicUrl = settings.http().publicUrl();
    deploy(
        new AlertsVerticle(database, policy, publicUrl, clock, meters, hostIsListening), teardown);
  }

  public ApiWiring wireApi(
      String adminToken, WritePath writePath, VisitorPlace.Locator placeLocator) {
    return new ApiWiring(
        vertx,
        settings.http(),
        adminToken,
        database,
        elasticsearchForReads,
        watches,
        writePath,
        projects,
        projectSettings,
        rules,
        new DomainClaims(database, caches),
        placeLocator,
        settings.queryLimits(),
        clock,
        meters);
  }

  public StatusRoutes statusRoutes() {
    Map<String, Supplier<Future<Void>>> checks = new HashMap<>();
    checks.put("PostgreSQL", database::ping);
    checks.put("Elasticsearch", elasticsearch::health);
    if (node != null) {
      checks.putAll(node.readinessChecks());
    }
    return new StatusRoutes(vertx, watches.all(), Map.copyOf(checks), meters::scrape);
  }

  public Database database() {
    return database;
  }

  public Projects projects() {
    return projects;
  }

  private WritePath startAlone() {
    SingleServerLock lock = SingleServerLock.take(vertx, postgres).await();
    teardown.addAsync(lock::release);
    requireNoCluster();
    moveFormerRows();
    IndexSetup.prepare(elasticsearch, database).await();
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
    deployQueryVerticles();
    deployMaintenanceJobs(database, postgres, elasticsearch, writePath, teardown);
    return writePath;
  }

  private void moveFormerRows() {
    var lookups = Database.forKeyLookups(vertx, postgres, "upgrade", 1, UPGRADE_CONNECT_TIMEOUT);
    try {
      new FormerRowMover(lookups).moveAll();
    } finally {
      lookups.close().await();
    }
  }

  /** A server on its own would take every lane, and the cluster would not take them back. */
  private void requireNoCluster() {
    var leases = new NodeLeases(database);
    // An evicted node that was only paused must join again, and so takes its lanes back.
    leases.evictExpired().await();
    if (leases.roster().await().seats().stream().anyMatch(seat -> !seat.expired())) {
      throw Setting.CLUSTER_MEMBERS.mustBe(
          "set, since a cluster uses this schema. Or stop its nodes, and wait %d s"
              .formatted(NodeLeases.LEASE.toSeconds()));
    }
  }

  private WritePath startAsNode(ClusterNode self, String adminToken) {
    moveFormerRows();
    // Nodes take turns, because two that found no lookup index would each build one.
    ClusterStartup.runExclusively(
        postgres, () -> IndexSetup.prepare(elasticsearch, database).await());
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
    if (settings.has(NodeRole.QUERY)) {
      deployQueryVerticles();
    }
    teardown.addAsync(self::stopFollowing);
    self.join(
        Installation.version(),
        elasticsearch.identity().await(),
        adminToken,
        writePath::assign,
        seat -> startSingletonJobs(self, seat, writePath));
    teardown.addAsync(() -> flushBeforeHandover(writePath));
    return writePath;
  }

  /** The next owner replays what is not flushed, so a failure here does not fail the stop. */
  private static Future<?> flushBeforeHandover(WritePath writePath) {
    return writePath
        .drain()
        .timeout(HANDOVER_FLUSH_TIMEOUT)
        .onFailure(
            failure ->
                LOG.info(
                    "Events may stay in the journal for the next owner: {}", failure.getMessage()))
        .otherwiseEmpty();
  }

  /**
   * The jobs get store clients of their own, which work only while this node holds the seat. So a
   * node that was evicted cannot write beside its successor. The result stops the jobs.
   */
  private Runnable startSingletonJobs(ClusterNode self, long seat, WritePath writePath) {
    var jobs = new Teardown();
    try {
      PostgresSettings fenced = postgres.fencedBy(seat);
      var pool = new Database(vertx, fenced, "duties", SINGLETON_JOB_CONNECTIONS);
      jobs.addAsync(pool::close);
      var client = new Elasticsearch(vertx, stores.elasticsearch(), () -> self.requireSeat(seat));
      jobs.addAsync(client::close);
      deploy(new CopierVerticle(client, pool, clock, meters), jobs);
      deployMaintenanceJobs(pool, fenced, client, writePath, jobs);
      return jobs::close;
    } catch (RuntimeException failure) {
      try (jobs) {
        throw failure;
      }
    }
  }

  /** They are not in the teardown, so that no read fails while the rest of the server stops. */
  private void deployQueryVerticles() {
    QueryLimits limits = settings.queryLimits();
    vertx
        .deployVerticle(
            () -> new QueryVerticle(elasticsearchForReads, database, limits, meters),
            new DeploymentOptions().setInstances(settings.queryInstances()))
        .await();
    vertx
        .deployVerticle(
            () ->
                new AnalyticsQueryVerticle(
                    postgres, elasticsearchForReads, rules, projectSettings, limits, meters),
            new DeploymentOptions().setInstances(settings.analyticsInstances()))
        .await();
  }

  private void deployMaintenanceJobs(
      Database pool,
      PostgresSettings connections,
      Elasticsearch client,
      WritePath writePath,
      Teardown owner) {
    var jobRules = node == null ? rules : new AnalyticsRulesStore(pool);
    deploy(new AmendmentsVerticle(pool, client, writePath, clock), owner);
    deploy(
        new BackfillVerticle(pool, connections, client, writePath, projects, jobRules, clock),
        owner);
    var changes = new RuleChanges(vertx, pool, projects, clock);
    var automatic =
        new AutomaticRollups(pool, client, jobRules, changes, settings.automaticRollupBytes());
    deploy(new AutomaticRollupsVerticle(automatic, clock), owner);
    deploy(new RemovalVerticle(pool, client, writePath, projects, jobRules, clock, meters), owner);
    deploy(new RewriterVerticle(client, pool, IndexFormat.CURRENT), owner);
  }

  private void deploy(VerticleBase verticle, Teardown owner) {
    String id = vertx.deployVerticle(verticle).await();
    owner.addAsync(() -> vertx.undeploy(id));
  }
}
