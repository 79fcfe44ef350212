package dev.stackroll.bench.start;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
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

/** Times restarts of {@code scripts/run} on the demo's data against its Elasticsearch alone. */
public final class StartBenchmark {
  private static final int ROUNDS = Integer.getInteger("stackroll.start.rounds", 5);
  private static final double TARGET_RATIO = 1.3;
  private static final double TARGET_GIGABYTES = 2.5;

  /** This is long enough for the JIT compilers and the first timers to finish. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(30);

  private StartBenchmark() {}

  public static void run(BenchmarkReport report) throws Exception {
    Path dataDir = Files.createTempDirectory("stackroll-bench-");
    try {
      run(dataDir, report);
    } finally {
      MoreFiles.deleteRecursively(dataDir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void run(Path dataDir, BenchmarkReport report) throws Exception {
    // The first start also builds, if it must.
    MemoryUse afterDemo = memoryAtRest(dataDir, "--demo");
    MemoryUse afterRestart = memoryAtRest(dataDir);

    List<Double> elasticsearchSeconds = new ArrayList<>();
    List<Double> stackrollSeconds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      elasticsearchSeconds.add(secondsToStart(() -> elasticsearchAlone(dataDir)));
      stackrollSeconds.add(secondsToStart(() -> new LaunchedServer(dataDir)));
    }

    report.table("Start to ready, %d times".formatted(ROUNDS), "Median s", "Least", "Most");
    reportTimes("Elasticsearch alone", elasticsearchSeconds, report);
    reportTimes("`scripts/run`", stackrollSeconds, report);
    report.table("PSS at rest, MB", "Server", "Elasticsearch", "PostgreSQL", "All");
    reportMemory("After filling the demo", afterDemo, report);
    reportMemory("After a restart", afterRestart, report);
    report.targets();
    report.atMost(
        "Start over Elasticsearch's own",
        median(stackrollSeconds) / median(elasticsearchSeconds),
        TARGET_RATIO);
    report.atMost(
        "GB at rest", Math.max(afterDemo.total(), afterRestart.total()) / 1000, TARGET_GIGABYTES);
  }

  private static MemoryUse memoryAtRest(Path dataDir, String... options) throws Exception {
    try (var server = new LaunchedServer(dataDir, options)) {
      Thread.sleep(SETTLING_TIME.toMillis());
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

  private static void reportTimes(String name, List<Double> seconds, BenchmarkReport report) {
    report.line(
        "| %s | %.1f | %.1f | %.1f |",
        name, median(seconds), Collections.min(seconds), Collections.max(seconds));
  }

  private static void reportMemory(String when, MemoryUse memory, BenchmarkReport report) {
    report.line(
        "| %s | %,.0f | %,.0f | %,.0f | %,.0f |",
        when, memory.server(), memory.elasticsearch(), memory.postgres(), memory.total());
  }

  private static double median(List<Double> values) {
    return Quantiles.median().compute(values);
  }
}
