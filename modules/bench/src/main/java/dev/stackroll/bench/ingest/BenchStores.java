package dev.stackroll.bench.ingest;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.local.LocalPostgres;
import dev.stackroll.local.LocalService;
import dev.stackroll.messaging.Endpoint;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Stores in a temporary folder. They are private, since parts stop them and read their CPU. */
final class BenchStores implements AutoCloseable {
  /** This is the server's default. */
  private static final int ELASTICSEARCH_HEAP_MEGABYTES = 1024;

  private final Path folder = Files.createTempDirectory("stackroll-bench-");
  private final LocalService postgres = LocalPostgres.start(folder.resolve("postgres"));
  private final Thread shutdownHook = new Thread(this::stopAndDelete);
  private final Vertx vertx = Vertx.vertx();
  private volatile @Nullable LocalService elasticsearch;

  BenchStores() throws IOException {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    Endpoint.registerCodec(vertx);
  }

  Path folder() {
    return folder;
  }

  Vertx vertx() {
    return vertx;
  }

  LocalService postgres() {
    return postgres;
  }

  /** Starts the node if it is not running. It keeps its data and its address. */
  LocalService elasticsearch() {
    LocalService node = elasticsearch;
    if (node == null) {
      Path distribution = Path.of(System.getProperty("stackroll.elasticsearch.home"));
      node =
          LocalElasticsearch.start(
              folder.resolve("elasticsearch"), distribution, ELASTICSEARCH_HEAP_MEGABYTES);
      elasticsearch = node;
    }
    return node;
  }

  void stopElasticsearch() {
    LocalService node = elasticsearch;
    if (node != null) {
      node.close();
      elasticsearch = null;
    }
  }

  @Override
  public void close() {
    vertx.close().await();
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
    stopAndDelete();
  }

  private void stopAndDelete() {
    stopElasticsearch();
    postgres.close();
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
