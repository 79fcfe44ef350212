package dev.stackroll.server;

import static dev.stackroll.model.Problem.Code.MISCONFIGURED;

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
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.http.Backend;
import dev.stackroll.http.HttpSettings;
import dev.stackroll.http.HttpVerticle;
import dev.stackroll.http.PlaceDatabase;
import dev.stackroll.http.Tracking;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.model.bus.Endpoint;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.search.CopierVerticle;
import dev.stackroll.search.Elasticsearch;
import dev.stackroll.search.EventIndex;
import dev.stackroll.search.Indices;
import dev.stackroll.search.QueryVerticle;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running server. Starting and closing block, so neither belongs on an event loop. */
public final class Stackroll implements AutoCloseable {
  /** For routes, queries and the copier. The write path has connections of its own. */
  private static final int SHARED_CONNECTIONS = 8;

  private final Vertx vertx;
  private final Backend backend;
  private final int port;
  private final String url;
  private final Teardown teardown;

  private Stackroll(Vertx vertx, Backend backend, int port, String url, Teardown teardown) {
    this.vertx = vertx;
    this.backend = backend;
    this.port = port;
    this.url = url;
    this.teardown = teardown;
  }

  /**
   * Returns once the API answers. If it throws, nothing is left running.
   *
   * @throws Problem if a start-up check fails
   */
  public static Stackroll start(Settings settings, Clock clock) throws InterruptedException {
    var teardown = new Teardown();
    try {
      return wire(settings, clock, teardown);
    } catch (Throwable failure) {
      try (teardown) {
        throw failure;
      }
    }
  }

  private static Stackroll wire(Settings settings, Clock clock, Teardown teardown)
      throws InterruptedException {
    DataFolder folder = teardown.add(DataFolder.claim(settings.dataDir()));
    String adminToken = Objects.requireNonNullElseGet(settings.adminToken(), folder::adminToken);
    requireFreePort(settings.http());
    Place.Locator places = places(settings.http().placeDatabase(), clock);
    Stores stores = Stores.open(settings, folder, teardown);

    PrometheusMeterRegistry meters = newMeters();
    Vertx vertx = newVertx();
    teardown.addAsync(vertx::close);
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

    var backend =
        new Backend(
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
    HttpVerticle.Deployment http =
        HttpVerticle.deploy(vertx, settings.http(), backend, settings.httpInstances())
            .recover(failure -> Future.failedFuture(cannotListen(settings.http(), failure)))
            .await();
    teardown.addAsync(() -> vertx.undeploy(http.id()));
    return new Stackroll(
        vertx, backend, http.port(), Welcome.url(settings.http(), http.port()), teardown);
  }

  private static Place.Locator places(@Nullable Path file, Clock clock) {
    try {
      return file == null ? Place.Locator.NONE : new PlaceDatabase(file, clock);
    } catch (IOException e) {
      throw SettingValues.wrong(Setting.PLACES_DATABASE, "a readable MMDB file (" + e + ")");
    }
  }

  /** A taken port is the commonest failure, and is best reported before the stores start. */
  private static void requireFreePort(HttpSettings http) {
    try (var probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(http.host(), http.port()));
    } catch (IOException e) {
      throw cannotListen(http, e);
    }
  }

  private static Problem cannotListen(HttpSettings http, Throwable cause) {
    return new Problem(
        MISCONFIGURED,
        ("Cannot listen on %s port %d: %s. Stop what uses it, or set STACKROLL_HTTP_PORT or"
                + " STACKROLL_HTTP_HOST.")
            .formatted(http.host(), http.port(), cause.getMessage()),
        cause);
  }

  private static PrometheusMeterRegistry newMeters() {
    var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(meters);
    new ProcessorMetrics().bindTo(meters);
    new UptimeMetrics().bindTo(meters);
    return meters;
  }

  private static Vertx newVertx() {
    // With this on, Vert.x keeps a cache folder that a killed server would leave behind.
    var files = new FileSystemOptions().setClassPathResolvingEnabled(false);
    Vertx vertx = Vertx.vertx(new VertxOptions().setFileSystemOptions(files));
    Endpoint.registerCodec(vertx);
    return vertx;
  }

  /** The port that is bound, also when the settings asked for any. */
  public int port() {
    return port;
  }

  public Vertx vertx() {
    return vertx;
  }

  public String adminToken() {
    return backend.adminToken();
  }

  /** A new one-time link that creates the first account, unless there is an account. */
  public Future<Optional<String>> issueSetupLink() {
    return new OneTimeLinks(backend.analytics().database(), backend.clock())
        .issueForSetup()
        .map(issued -> issued.map(link -> link.url(url)));
  }

  public Projects projects() {
    return backend.projects();
  }

  public WritePath writePath() {
    return backend.writePath();
  }

  /**
   * Lets requests in progress finish, flushes, and stops the private stores.
   *
   * @throws Problem after all of that, if the flush failed; the next start then catches up
   */
  @Override
  public void close() {
    teardown.close();
  }
}
