package dev.stackroll.bench.start;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.local.LocalElasticsearch;
import dev.stackroll.server.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Restarts {@code scripts/run} on the demo's data, in turn with the same private Elasticsearch
 * alone on the same data.
 */
public final class StartBenchmark implements Benchmark {
  private static final int ROUNDS = Integer.getInteger("stackroll.start.rounds", 5);
  private static final double TARGET_RATIO = 1.3;
  private static final double TARGET_GIGABYTES = 2.5;

  /** Long enough for the compilers and the first timers to finish. */
  private static final Duration REST = Duration.ofSeconds(30);

  @Override
  public String name() {
    return "start";
  }

  @Override
  public List<String> parts() {
    return List.of("restarts");
  }

  @Override
  public void run(String part, BenchmarkReport report) throws Exception {
    Path dataDir = Files.createTempDirectory("stackroll-bench-");
    try {
      run(dataDir, report);
    } finally {
      MoreFiles.deleteRecursively(dataDir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void run(Path dataDir, BenchmarkReport report) throws Exception {
    // The first start also builds, if it must.
    MemoryUse filled = memoryAtRest(dataDir, "--demo");
    MemoryUse restarted = memoryAtRest(dataDir);

    List<Double> alone = new ArrayList<>();
    List<Double> whole = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      alone.add(secondsToStart(() -> elasticsearchAlone(dataDir)));
      whole.add(secondsToStart(() -> new LaunchedServer(dataDir)));
    }

    report.table("Start to ready, %d times".formatted(ROUNDS), "Median s", "Least", "Most");
    times("Elasticsearch alone", alone, report);
    times("`scripts/run`", whole, report);
    report.table("PSS at rest, MB", "Server", "Elasticsearch", "PostgreSQL", "All");
    memory("After filling the demo", filled, report);
    memory("After a restart", restarted, report);
    report.targets();
    report.atMost("Start over Elasticsearch's own", median(whole) / median(alone), TARGET_RATIO);
    report.atMost(
        "GB at rest", Math.max(filled.total(), restarted.total()) / 1000, TARGET_GIGABYTES);
  }

  private static MemoryUse memoryAtRest(Path dataDir, String... options) throws Exception {
    try (var server = new LaunchedServer(dataDir, options)) {
      Thread.sleep(REST.toMillis());
      return server.memory();
    }
  }

  /** Returns once the node answers, with its shards open. */
  private static AutoCloseable elasticsearchAlone(Path dataDir) {
    return LocalElasticsearch.start(
        dataDir.resolve("elasticsearch"),
        Path.of(System.getProperty("stackroll.elasticsearch.home")),
        Settings.of(Map.of()).elasticsearch().heapMegabytes());
  }

  private static double secondsToStart(Callable<AutoCloseable> start) throws Exception {
    Stopwatch watch = Stopwatch.createStarted();
    try (AutoCloseable unused = start.call()) {
      return watch.elapsed().toMillis() / 1e3;
    }
  }

  private static void times(String name, List<Double> seconds, BenchmarkReport report) {
    report.line(
        "| %s | %.1f | %.1f | %.1f |",
        name, median(seconds), Collections.min(seconds), Collections.max(seconds));
  }

  private static void memory(String when, MemoryUse memory, BenchmarkReport report) {
    report.line(
        "| %s | %,.0f | %,.0f | %,.0f | %,.0f |",
        when, memory.server(), memory.elasticsearch(), memory.postgres(), memory.total());
  }

  private static double median(List<Double> values) {
    return Quantiles.median().compute(values);
  }
}
