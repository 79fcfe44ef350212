package dev.stackroll.server;

import static dev.stackroll.model.Problem.Code.MISCONFIGURED;

import dev.stackroll.analytics.Services;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.accounts.OneTimeLinks;
import dev.stackroll.http.Backend;
import dev.stackroll.http.HttpSettings;
import dev.stackroll.http.HttpVerticle;
import dev.stackroll.http.PlaceDatabase;
import dev.stackroll.ingest.WritePath;
import dev.stackroll.model.Problem;
import dev.stackroll.protocol.tracking.Place;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running server. Starting and closing block, so neither belongs on an event loop. */
public final class Stackroll implements AutoCloseable {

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
    Vertx vertx = OwnVertx.start(settings);
    teardown.addAsync(vertx::close);
    Backend backend =
        Parts.deploy(vertx, settings, stores, adminToken, places, clock, meters, teardown);
    Alerting.start(vertx, settings, backend, teardown);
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

  public Services services() {
    return backend.analytics();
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
