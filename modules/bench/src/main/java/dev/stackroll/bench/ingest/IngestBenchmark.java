package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;
import java.util.List;

/** Runs each part on fresh private stores. */
public final class IngestBenchmark {
  public static final List<String> PARTS =
      List.of("batches", "pageviews", "single", "rollups", "ranked", "outage", "costs", "projects");

  private static final String SCALE_PROPERTY = "stackroll.bench.events";
  private static final int FULL_SIZE = 1_000_000;

  private IngestBenchmark() {}

  public static void run(String part, BenchmarkReport report) throws Exception {
    int events = Integer.getInteger(SCALE_PROPERTY, FULL_SIZE);
    double scale = (double) events / FULL_SIZE;
    if (events != FULL_SIZE) {
      report.line(
          "%nScaled by %s to %.2f of the full size, for which the targets are set.",
          SCALE_PROPERTY, scale);
    }
    try (var stores = new BenchStores()) {
      switch (part) {
        case "batches" -> new BatchPostsPart(stores, report, events).run();
        case "pageviews" -> new PageViewsPart(stores, report, events).run();
        case "single" -> new SinglePostsPart(stores, report, events).run();
        case "rollups" -> new RollupWritersPart(stores, report, events).run();
        case "ranked" -> new RankingUnderLoadPart(stores, report).run();
        case "outage" -> new OutagePart(stores, report, scale).run();
        case "costs" -> new StoreCostsPart(stores, report).run();
        case "projects" -> new SmallProjectsPart(stores, report).run();
        default -> throw new IllegalArgumentException(part);
      }
    }
  }
}
