package dev.stackroll.acceptance.support;

import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.search.endpoints.CopierEndpoints;
import dev.stackroll.server.Stackroll;
import dev.stackroll.server.settings.Settings;
import dev.stackroll.testkit.TestStores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A server in this JVM, on the test stores, with a schema and indices of its own. */
public final class TestServer implements AutoCloseable {
  static final String ADMIN_TOKEN = "admin-token-for-tests";

  private static TestServer shared;

  private final String name;
  private final SettableClock clock = new SettableClock();
  private final Path dataDir;
  private Stackroll server;

  private TestServer(String name, Instant now, Map<String, String> variables) {
    this.name = name;
    clock.set(now);
    try {
      dataDir = Files.createTempDirectory("stackroll-server-test-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server = launch(variables);
  }

  /** For tests that keep to projects of their own, and move the clock only forwards. */
  public static synchronized TestServer shared() {
    if (shared == null) {
      shared = start(Map.of());
      // Private test stores stop in a hook as well, and take this server's data with them.
      Runtime.getRuntime()
          .addShutdownHook(new Thread(usesOutsideStores() ? shared::close : shared::deleteFolder));
    }
    return shared;
  }

  /** A server of the test's own, with these {@code STACKROLL_*} variables set. */
  public static TestServer start(Map<String, String> variables) {
    return startOn(TestStores.shared().freshName(), Instant.now(), variables);
  }

  /** The same at that time, on whatever the stores hold under that name. */
  public static TestServer startOn(String name, Instant now, Map<String, String> variables) {
    return new TestServer(name, now, variables);
  }

  /** The variables that point a server at the test stores, under a fresh name. */
  public static Map<String, String> environment(String name, Path dataDir) {
    TestStores stores = TestStores.shared();
    Map<String, String> environment = new HashMap<>();
    environment.put("STACKROLL_DATA_DIR", dataDir.toString());
    environment.put("STACKROLL_ADMIN_TOKEN", ADMIN_TOKEN);
    environment.put("STACKROLL_HTTP_PORT", "0");
    environment.put("STACKROLL_POSTGRES_URL", stores.postgresUrl().toString());
    environment.put("STACKROLL_POSTGRES_SCHEMA", name);
    environment.put("STACKROLL_ELASTICSEARCH_URL", stores.elasticsearchUrl().toString());
    environment.put("STACKROLL_ELASTICSEARCH_API_KEY", stores.elasticsearchApiKey().orElse(""));
    environment.put("STACKROLL_ELASTICSEARCH_INDEX_PREFIX", name);
    return environment;
  }

  /** Stops cleanly and starts on the same data. The port changes, so clients must be made anew. */
  public void restart(Map<String, String> variables) {
    server.close();
    server = launch(variables);
  }

  private Stackroll launch(Map<String, String> variables) {
    Map<String, String> environment = environment(name, dataDir);
    environment.putAll(variables);
    try {
      return Stackroll.start(Settings.of(environment), clock);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public ApiClient admin() {
    return new ApiClient(URI.create("http://127.0.0.1:" + server.port()), server.adminToken());
  }

  /** From here on, rankings read rows for every hour and day that has ended. */
  public void copyRollups() {
    CopierEndpoints.COPY_ROLLUPS.ask(server.vertx(), Endpoint.Nothing.NOTHING).await();
  }

  public SettableClock clock() {
    return clock;
  }

  public Stackroll stackroll() {
    return server;
  }

  /** Its schema, and the prefix of its indices. */
  public String name() {
    return name;
  }

  public Path dataDir() {
    return dataDir;
  }

  @Override
  public void close() {
    try {
      server.close();
    } finally {
      TestStores.shared().drop(name);
      deleteFolder();
    }
  }

  private void deleteFolder() {
    try {
      MoreFiles.deleteRecursively(dataDir, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean usesOutsideStores() {
    return Stream.of("STACKROLL_TEST_POSTGRES_URL", "STACKROLL_TEST_ELASTICSEARCH_URL")
        .noneMatch(variable -> Strings.isNullOrEmpty(System.getenv(variable)));
  }
}
