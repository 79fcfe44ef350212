package dev.stackroll.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stackroll.bench.ingest.ServerJvm;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.ElasticsearchSettings;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.testkit.TestStores;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** A server in this JVM with a schema and indices of its own, and clients of both stores. */
public final class BenchServer implements AutoCloseable {
  public static final Map<String, String> NO_AUTOMATIC_ROLLUPS =
      Map.of("STACKROLL_QUERY_AUTOMATIC_ROLLUP_BYTES", "0");

  private final TestStores stores = TestStores.shared();
  private final String name = stores.freshName();
  private final Path dataDir = Files.createTempDirectory("stackroll-bench-");
  private final Vertx vertx = Vertx.vertx();
  private final Map<String, String> settings;
  private final Stackroll stackroll;
  private final Database database;
  private final Elasticsearch elasticsearch;

  public BenchServer(Map<String, String> moreSettings) throws IOException, InterruptedException {
    String apiKey = stores.elasticsearchApiKey().orElse(null);
    settings =
        ServerLaunch.settings(dataDir, stores.postgresUrl(), stores.elasticsearchUrl(), name);
    settings.put("STACKROLL_ELASTICSEARCH_API_KEY", apiKey == null ? "" : apiKey);
    settings.putAll(moreSettings);
    stackroll = Stackroll.start(Settings.of(settings), Clock.systemUTC());
    database = new Database(vertx, PostgresSettings.of(stores.postgresUrl(), name), "bench", 2);
    elasticsearch =
        new Elasticsearch(
            vertx, new ElasticsearchSettings(stores.elasticsearchUrl(), apiKey, null, name));
  }

  public Stackroll stackroll() {
    return stackroll;
  }

  /** Unlike the server's own instance, this one stays open after {@link #moveToOwnJvm}. */
  public Vertx vertx() {
    return vertx;
  }

  public ServerJvm moveToOwnJvm() throws IOException {
    return moveToOwnJvm(Map.of());
  }

  /** Stops the server here, and starts one on the same data in a small heap. */
  public ServerJvm moveToOwnJvm(Map<String, String> moreSettings) throws IOException {
    stackroll.close();
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(moreSettings);
    return new ServerJvm(all, Commits.GROUPED);
  }

  public Database database() {
    return database;
  }

  public Elasticsearch elasticsearch() {
    return elasticsearch;
  }

  @Override
  public void close() throws IOException {
    stackroll.close();
    vertx.close().await();
    stores.drop(name);
    MoreFiles.deleteRecursively(dataDir, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
