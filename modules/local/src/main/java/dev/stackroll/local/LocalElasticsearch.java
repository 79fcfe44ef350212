package dev.stackroll.local;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private single node with ES|QL, run from the distribution that the build assembles. */
public final class LocalElasticsearch {
  /**
   * These JVM options suit a node that lives for minutes on few cores, where the optimising
   * compiler takes more time than it saves. Without it, the default code cache would be too small.
   */
  public static final List<String> SHORT_LIVED =
      List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m");

  private LocalElasticsearch() {}

  /**
   * Starts the folder's node, or takes it over with the heap that it has, and returns once every
   * index can be used at {@code http://stackroll:PASSWORD@127.0.0.1:PORT}. Nothing is written to
   * the distribution, so nodes may share one.
   *
   * @throws LocalServiceException saying what to mend
   */
  public static LocalService start(Path folder, Path distribution, int heapMegabytes) {
    return start(folder, distribution, heapMegabytes, List.of());
  }

  /** The JVM options apply to a new node. They come after the usual ones, and so override them. */
  public static LocalService start(
      Path folder, Path distribution, int heapMegabytes, List<String> jvmOptions) {
    List<String> options =
        new ArrayList<>(List.of("-Xms" + heapMegabytes + "m", "-Xmx" + heapMegabytes + "m"));
    options.addAll(jvmOptions);
    return ServiceSupervisor.start(
        "Elasticsearch", folder, own -> new ElasticsearchRecipe(own, distribution, options));
  }
}
