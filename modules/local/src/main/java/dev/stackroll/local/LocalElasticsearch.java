package dev.stackroll.local;

import java.nio.file.Path;

/** A private single node with ES|QL, run from the distribution that the build assembles. */
public final class LocalElasticsearch {
  private LocalElasticsearch() {}

  /**
   * Starts the folder's node, or takes it over with the heap that it has, and returns once every
   * index can be used at {@code http://stackroll:PASSWORD@127.0.0.1:PORT}. Nothing is written to
   * the distribution, so nodes may share one.
   *
   * @throws LocalServiceException saying what to mend
   */
  public static LocalService start(Path folder, Path distribution, int heapMegabytes) {
    return Supervisor.start(
        "Elasticsearch", folder, own -> new ElasticsearchEngine(own, distribution, heapMegabytes));
  }
}
