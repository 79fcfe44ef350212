package dev.stackroll.bench.faults;

import com.google.common.io.Closer;
import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** All that a run breaks: two stores and a server, on loopback, with their files in one folder. */
final class FaultRig implements AutoCloseable {
  private static final int ELASTICSEARCH_HEAP_MEGABYTES = 1024;

  private final Closer started = Closer.create();

  /** The stores have sessions of their own, so Ctrl-C would leave them running. */
  private final Thread onExit = new Thread(this::stopAll);

  private final String adminToken = UUID.randomUUID().toString();
  private final Path folder;
  private final Random random;
  private final ProxiedStore postgres;
  private final ProxiedStore elasticsearch;
  private volatile LossyServerProcess server;

  FaultRig(Path folder, List<String> engineOptions, Random random) throws Exception {
    this.folder = folder;
    this.random = random;
    Runtime.getRuntime().addShutdownHook(onExit);
    Vertx vertx = Vertx.vertx();
    started.register(() -> vertx.close().await());
    Path distribution =
        Path.of(System.getProperty("stackroll.root"), "modules/local/target/elasticsearch");
    postgres = start(vertx, () -> LocalPostgres.start(folder.resolve("postgres")));
    elasticsearch =
        start(
            vertx,
            () ->
                LocalElasticsearch.start(
                    folder.resolve("elasticsearch"),
                    distribution,
                    ELASTICSEARCH_HEAP_MEGABYTES,
                    engineOptions));
    server = launchServer();
    started.register(() -> server().kill());
  }

  private ProxiedStore start(Vertx vertx, Supplier<LocalService> starter) {
    var store = new ProxiedStore(vertx, starter);
    started.register(store::close);
    return store;
  }

  private LossyServerProcess launchServer() throws Exception {
    Map<String, String> settings =
        Map.of(
            "STACKROLL_DATA_DIR",
            folder.resolve("server").toString(),
            "STACKROLL_ADMIN_TOKEN",
            adminToken,
            // The proxy must be able to see a COMMIT.
            "STACKROLL_POSTGRES_URL",
            postgres.proxy().url() + "?sslmode=disable",
            "STACKROLL_ELASTICSEARCH_URL",
            elasticsearch.proxy().url(),
            "STACKROLL_HTTP_PORT",
            "0",
            // Short, so that many faults strike in the middle of a flush.
            "STACKROLL_INGESTION_FLUSH_INTERVAL",
            "250ms");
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

  /** Call once the last one has ended. */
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
    Runtime.getRuntime().removeShutdownHook(onExit);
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
