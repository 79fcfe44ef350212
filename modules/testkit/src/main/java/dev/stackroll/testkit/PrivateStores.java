package dev.stackroll.testkit;

import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Services in temporary folders, which are stopped and deleted when this JVM ends. */
final class PrivateStores {
  private static final int HEAP_MEGABYTES = 1024;

  private PrivateStores() {}

  static URI startPostgres() {
    return start(LocalPostgres::start);
  }

  static URI startElasticsearch() {
    String root =
        Objects.requireNonNull(
            System.getProperty("stackroll.root"), "Set -Dstackroll.root to the checkout's folder");
    Path distribution = Path.of(root, "modules/local/target/elasticsearch");
    return start(folder -> LocalElasticsearch.start(folder, distribution, HEAP_MEGABYTES));
  }

  private static URI start(Function<Path, LocalService> starter) {
    try {
      Path folder = Files.createTempDirectory("stackroll-test-");
      LocalService service = starter.apply(folder);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> discard(service, folder)));
      return service.url();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void discard(LocalService service, Path folder) {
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
