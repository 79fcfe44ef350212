package dev.stackroll.testkit;

import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Starts stores in temporary folders, which are stopped and deleted when this JVM ends. */
final class PrivateStores {
  private static final int HEAP_MEGABYTES = 1024;

  /** Tests trade durability and the optimising compiler for speed. Benchmarks must not. */
  private static final boolean AS_IN_PRODUCTION = Boolean.getBoolean("stackroll.stores.production");

  private PrivateStores() {}

  static URI startPostgres() {
    URI url = start(LocalPostgres::start);
    if (!AS_IN_PRODUCTION) {
      disableDurability(url);
    }
    return url;
  }

  /** Only a power cut would show the difference, and this data does not outlive the run. */
  private static void disableDurability(URI url) {
    try (Connection connection = new PostgresCleaner(url).connect();
        Statement statement = connection.createStatement()) {
      statement.execute("ALTER SYSTEM SET fsync = off");
      statement.execute("ALTER SYSTEM SET full_page_writes = off");
      statement.execute("SELECT pg_reload_conf()");
    } catch (SQLException e) {
      throw new IllegalStateException("Could not configure the tests' PostgreSQL", e);
    }
  }

  static URI startElasticsearch() {
    String root =
        Objects.requireNonNull(
            System.getProperty("stackroll.root"), "Set -Dstackroll.root to the checkout's folder");
    Path distribution = Path.of(root, "modules/local/target/elasticsearch");
    return start(
        folder ->
            LocalElasticsearch.start(
                folder,
                distribution,
                HEAP_MEGABYTES,
                AS_IN_PRODUCTION ? List.of() : LocalElasticsearch.SHORT_LIVED));
  }

  private static URI start(Function<Path, LocalService> starter) {
    try {
      Path folder = Files.createTempDirectory("stackroll-test-");
      LocalService service = starter.apply(folder);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndDelete(service, folder)));
      return service.url();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stopAndDelete(LocalService service, Path folder) {
    service.close();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
