package dev.stackroll.server;

import dev.stackroll.bus.LocalBusVerticle;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.Secrets;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.http.PlaceDatabase;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.search.ClientWarmUp;
import dev.stackroll.server.demo.Demo;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A running server. Starting and closing block, so neither belongs on an event loop. */
public final class Stackroll implements AutoCloseable {
  private final Teardown teardown;
  private final Clock clock;
  private final String adminToken;
  private final PrometheusMeterRegistry meters;
  private final Vertx vertx;
  private final Parts parts;
  private final WritePath writePath;
  private final Entrances entrances;
  private final String url;

  /**
   * Returns once the API answers. If it throws, nothing is left running.
   *
   * @throws Problem if a start-up check fails
   */
  public static Stackroll start(Settings settings, Clock clock) throws InterruptedException {
    return start(new Launch(settings, true, true), clock, CompletableFuture.completedStage(null));
  }

  /** No new or regressed stack is announced until {@code hostIsListening} completes. */
  static Stackroll start(Launch launch, Clock clock, CompletionStage<?> hostIsListening)
      throws InterruptedException {
    var teardown = new Teardown();
    try {
      return new Stackroll(launch, clock, hostIsListening, teardown);
    } catch (Throwable failure) {
      try (teardown) {
        throw failure;
      }
    }
  }

  private Stackroll(
      Launch launch, Clock clock, CompletionStage<?> hostIsListening, Teardown teardown)
      throws InterruptedException {
    this.teardown = teardown;
    this.clock = clock;
    Settings settings = launch.settings();
    DataFolder folder =
        launch.withDataFolder() ? teardown.add(DataFolder.claim(settings.dataDir())) : null;
    // With no folder to keep it in, nobody learns the token.
    adminToken =
        Objects.requireNonNullElseGet(
            settings.adminToken(), folder == null ? Secrets::newToken : folder::adminToken);
    Entrances.requireFreePorts(settings, launch.withHttp());
    Place.Locator placeLocator = placeLocator(settings.http().placeDatabase(), clock);
    Stores stores =
        folder == null
            ? Stores.openExternal(settings)
            : Stores.open(settings, folder, teardown, postgres -> warmUp(settings, postgres));

    meters = newMeters();
    vertx = OwnVertx.start(settings);
    teardown.addAsync(vertx::close);
    parts = new Parts(vertx, settings, stores, clock, meters, teardown);
    writePath = parts.start(adminToken);
    parts.deployAlerts(hostIsListening);
    ApiWiring api = parts.wireApi(adminToken, writePath, placeLocator);
    entrances =
        Entrances.open(
            vertx, settings, launch.withHttp(), api, parts.statusRoutes(), meters, teardown);
    url = settings.publicUrl(launch.withHttp() ? entrances.port() : settings.http().port());
  }

  /**
   * The first use of these libraries loads some 1,700 classes, which can happen while a store
   * starts.
   */
  private static void warmUp(Settings settings, PostgresSettings postgres) {
    ClientWarmUp.run();
    try (var trial = new Teardown()) {
      trial.add((AutoCloseable) newMeters()::close);
      Vertx vertx = OwnVertx.start(settings);
      trial.addAsync(vertx::close);
      var database = new Database(vertx, postgres, "warm-up", 1);
      trial.addAsync(database::close);
      database.ping().await();
    }
  }

  private static Place.Locator placeLocator(@Nullable Path file, Clock clock) {
    try {
      return file == null ? Place.Locator.NONE : new PlaceDatabase(file, clock);
    } catch (IOException e) {
      throw Setting.PLACES_DATABASE.mustBe("a readable MMDB file (" + e + ")");
    }
  }

  private static PrometheusMeterRegistry newMeters() {
    var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(meters);
    new ProcessorMetrics().bindTo(meters);
    new UptimeMetrics().bindTo(meters);
    return meters;
  }

  /** Gives the port that is bound, also when the settings asked for any free one. */
  public int port() {
    return entrances.port();
  }

  /** Gives the port of the TCP event-bus bridge, if it is on. */
  public OptionalInt bridgePort() {
    return entrances.bridgePort();
  }

  /** Serves the public addresses in whichever Vert.x deploys it. Undeploy it before closing. */
  VerticleBase localBus() {
    return new LocalBusVerticle(vertx.getOrCreateContext(), entrances.operations(), meters);
  }

  public Vertx vertx() {
    return vertx;
  }

  public String adminToken() {
    return adminToken;
  }

  /** Issues a one-time link that creates the first account, unless there is an account. */
  public Future<Optional<String>> issueSetupLink() {
    return new OneTimeLinks(parts.database(), clock)
        .issueForSetup()
        .map(issued -> issued.map(link -> link.url(url)));
  }

  public Projects projects() {
    return parts.projects();
  }

  public Demo demo() {
    return new Demo(parts.projects(), parts.database(), writePath, clock);
  }

  public MeterRegistry meters() {
    return meters;
  }

  public Database database() {
    return parts.database();
  }

  public WritePath writePath() {
    return writePath;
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
