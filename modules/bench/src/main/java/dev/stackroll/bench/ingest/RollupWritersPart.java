package dev.stackroll.bench.ingest;

import static dev.stackroll.bench.ingest.RollupWorkload.EVENTS_PER_FLUSH;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.ingest.PooledRollups;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.writer.OwnRowsBaseline;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Times the path from decoded events to committed rows, with writers and without, in this JVM. */
final class RollupWritersPart {
  private static final List<Integer> WORKER_COUNTS = List.of(2, 4, 20);
  private static final int MAX_WRITERS = 4;
  private static final List<Integer> BASELINE_CONNECTIONS = List.of(1, 2, 4, 20);
  private static final int SAMPLE_FLUSHES = 2;

  /** A decoded page view takes several times the heap of an error's few figures. */
  private static final int ERRORS_PER_PAGE_VIEW = 4;

  private record Result(double rate, double writesPerRow, double micros) {}

  private record Comparison(String name, Result ownRows, Result pooled) {}

  private final BenchStores stores;
  private final BenchmarkReport report;
  private final int flushes;
  private final List<Comparison> comparisons = new ArrayList<>();
  private int schemasMade;

  RollupWritersPart(BenchStores stores, BenchmarkReport report, int events) {
    this.stores = stores;
    this.report = report;
    flushes = Math.max(events / EVENTS_PER_FLUSH, ERRORS_PER_PAGE_VIEW * SAMPLE_FLUSHES);
  }

  void run() {
    report.line("%nEach flush has %,d events. Every run's totals are checked.", EVENTS_PER_FLUSH);
    report.table(
        "Events",
        "Own rows, a second",
        "Writers, a second",
        "Own rows, writes a row",
        "Own rows, CPU microseconds",
        "Writers, CPU microseconds");
    compare("Errors", new ErrorWorkload(flushes * EVENTS_PER_FLUSH), flushes);
    int ofViews = flushes / ERRORS_PER_PAGE_VIEW;
    var views = PageViewWorkload.withDefaultRules(ofViews * EVENTS_PER_FLUSH);
    compare("Page views", views, ofViews);
    compare("Page views with four indexes", views.withIndexes(), ofViews);
    report.targets();
    for (Comparison each : comparisons) {
      Result pooled = each.pooled();
      report.atMost(each.name() + ", writes a row in a flush", pooled.writesPerRow(), 1.1);
      report.atLeast(
          each.name() + ", times own rows' rate", pooled.rate() / each.ownRows().rate(), 2);
    }
  }

  private void compare(String events, RollupWorkload workload, int count) {
    // These two runs only warm the code up.
    measure(workload, count / 2, withWriters(MAX_WRITERS));
    measure(workload, SAMPLE_FLUSHES, baseline(2, 2));
    for (int workers : WORKER_COUNTS) {
      Result ownRows =
          measure(workload, count, baseline(workers, bestConnections(workload, workers)));
      Result pooled = measure(workload, count, withWriters(workers));
      String name = "%s, %d workers".formatted(events, workers);
      comparisons.add(new Comparison(name, ownRows, pooled));
      report.line(
          "| %s | %,.0f | %,.0f | %.2f | %.1f | %.1f |",
          name,
          ownRows.rate(),
          pooled.rate(),
          ownRows.writesPerRow(),
          ownRows.micros(),
          pooled.micros());
    }
  }

  private int bestConnections(RollupWorkload workload, int workers) {
    record Tried(int connections, double rate) {}
    return BASELINE_CONNECTIONS.stream()
        .filter(count -> count <= workers)
        .map(
            count ->
                new Tried(
                    count, measure(workload, SAMPLE_FLUSHES, baseline(workers, count)).rate()))
        .max(Comparator.comparingDouble(Tried::rate))
        .orElseThrow()
        .connections();
  }

  private Function<PostgresSettings, RollupPath> withWriters(int workers) {
    int writers = Math.min(workers, MAX_WRITERS);
    return postgres -> new PooledRollups(stores.vertx(), postgres, workers, writers);
  }

  private Function<PostgresSettings, RollupPath> baseline(int workers, int connections) {
    return postgres -> new OwnRowsBaseline(stores.vertx(), postgres, workers, connections);
  }

  private Result measure(
      RollupWorkload workload, int count, Function<PostgresSettings, RollupPath> contender) {
    var postgres = PostgresSettings.of(stores.postgres().url(), "rollups_" + schemasMade++);
    Migrations.run(postgres);
    var database = new Database(stores.vertx(), postgres, "bench", 1);
    workload.prepare(database);
    int events = count * EVENTS_PER_FLUSH;
    long rows =
        IntStream.range(0, count)
            .mapToLong(flush -> workload.sumShare(flush, 0, 1).seal(Map.of()).rowCount())
            .sum();
    try (RollupPath path = contender.apply(postgres)) {
      CpuClock jvm = CpuClock.ofThisProcess();
      CpuClock postgresCpu = CpuClock.of(stores.postgres().process());
      long start = System.nanoTime();
      long writes = path.write(workload, count);
      var result =
          new Result(
              events / Timing.secondsSince(start),
              (double) writes / rows,
              jvm.microsPerEvent(events) + postgresCpu.microsPerEvent(events));
      workload.checkRows(database, events);
      return result;
    } finally {
      // The schema is dropped, or its vacuuming would be charged to the next run.
      database.execute("SET client_min_messages = warning", Tuple.tuple()).await();
      database.execute("DROP SCHEMA " + postgres.schema() + " CASCADE", Tuple.tuple()).await();
      database.close().await();
    }
  }
}
