package dev.stackroll.bench.faults;

import com.google.common.io.Closer;
import dev.stackroll.bench.ServerLaunch;
import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** Holds what a run breaks: two stores and a server, on loopback, with files in one folder. */
final class FaultRig implements AutoCloseable {
  static final String SCHEMA_AND_INDEX_PREFIX = "stackroll";

  private static final int ELASTICSEARCH_HEAP_MB = 1024;

  private final Closer started = Closer.create();

  /** The stores have process groups of their own, so Ctrl-C would leave them running. */
  private final Thread shutdownHook = new Thread(this::stopAll);

  private final String adminToken = UUID.randomUUID().toString();
  private final Path folder;
  private final Random random;
  private final ProxiedStore postgres;
  private final ProxiedStore elasticsearch;
  private volatile LossyServerProcess server;

  FaultRig(Path folder, List<String> elasticsearchOptions, Random random) throws Exception {
    this.folder = folder;
    this.random = random;
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    Vertx vertx = Vertx.vertx();
    started.register(() -> vertx.close().await());
    Path distribution =
        Path.of(System.getProperty("stackroll.root"), "modules/local/target/elasticsearch");
    postgres = start(vertx, () -> LocalPostgres.start(folder.resolve("postgres")));
    Path data = folder.resolve("elasticsearch");
    elasticsearch =
        start(
            vertx,
            () ->
                LocalElasticsearch.start(
                    data, distribution, ELASTICSEARCH_HEAP_MB, elasticsearchOptions));
    server = launchServer();
    started.register(() -> server().kill());
  }

  private ProxiedStore start(Vertx vertx, Supplier<LocalService> starter) {
    var store = new ProxiedStore(vertx, starter);
    started.register(store::close);
    return store;
  }

  private LossyServerProcess launchServer() throws Exception {
    // The proxy must be able to see a COMMIT.
    URI postgresUrl = URI.create(postgres.proxy().url() + "?sslmode=disable");
    URI elasticsearchUrl = URI.create(elasticsearch.proxy().url());
    var settings =
        ServerLaunch.settings(
            folder.resolve("server"), postgresUrl, elasticsearchUrl, SCHEMA_AND_INDEX_PREFIX);
    settings.put("STACKROLL_ADMIN_TOKEN", adminToken);
    return new LossyServerProcess(settings, folder.resolve("server.log"), random);
  }

  ProxiedStore postgres() {
    return postgres;
  }

  ProxiedStore elasticsearch() {
    return elasticsearch;
  }

  LossyServerProcess server() {
    return server;
  }

  /** The previous server must have ended. */
  void startServer() throws Exception {
    server = launchServer();
  }

  RetryingClient api() {
    return new RetryingClient(
        () -> URI.create("http://127.0.0.1:%d/api/v2".formatted(server.port())),
        "Bearer " + adminToken);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
    stopAll();
  }

  private void stopAll() {
    try {
      started.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
