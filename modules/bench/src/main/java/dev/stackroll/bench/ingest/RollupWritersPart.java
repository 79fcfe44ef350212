package dev.stackroll.bench.ingest;

import com.google.common.collect.Lists;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.ingest.PooledRollups;
import dev.stackroll.model.Ids;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Migrations;
import dev.stackroll.postgres.PostgresSettings;
import dev.stackroll.rollup.rows.StackOccurrence;
import dev.stackroll.rollup.writer.OwnRowsBaseline;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the path from decoded events to committed rows, with writers and without, in this JVM. */
final class RollupWritersPart {
  private static final int WORKERS = 20;
  private static final List<Integer> WRITER_COUNTS = List.of(1, 4, 8);
  private static final List<Integer> BASELINE_CONNECTIONS = List.of(1, 2, 4, 8, WORKERS);

  /** The default flush interval brings this many at 10,000 events a second. */
  private static final int EVENTS_PER_FLUSH = 20_000;

  private static final int SAMPLE_FLUSHES = 4;
  private static final long PROJECT = 1;
  private static final String INSERT_STACKS =
      """
      INSERT INTO stacks (id, project_id, signature_hash, generation, signature, type, title, status,
                          first_occurrence, last_occurrence, created_at, updated_at)
      SELECT id, $2, id, 0, ARRAY['Method', $3::text || (n - 1)], 'error',
             'An order could not pass this step', 'open', now(), '2000-01-01', now(), now()
      FROM unnest($1::text[]) WITH ORDINALITY AS opened (id, n)
      """;

  private record Result(double rate, double writesPerRow, double jvmMicros, double postgresMicros) {
    double micros() {
      return jvmMicros + postgresMicros;
    }
  }

  private final BenchStores stores;
  private final BenchmarkReport report;
  private final ErrorTraffic traffic = new ErrorTraffic();
  private final String[] stackIds = new String[ErrorTraffic.STACKS];
  private final List<StackOccurrence> occurrences;
  private int schemasMade;

  RollupWritersPart(BenchStores stores, BenchmarkReport report, int events) {
    this.stores = stores;
    this.report = report;
    Arrays.setAll(stackIds, stack -> Ids.stackId(PROJECT, ErrorTraffic.MARK + stack, 0));
    occurrences = IntStream.range(0, events).mapToObj(this::occurrence).toList();
  }

  void run() {
    int events = occurrences.size();
    int sample = Math.min(events, SAMPLE_FLUSHES * EVENTS_PER_FLUSH);
    measure(Math.min(events, 3 * sample), withWriters(4));
    measure(sample, baseline(2));
    record Tried(int connections, double rate) {}
    int connections =
        BASELINE_CONNECTIONS.stream()
            .map(count -> new Tried(count, measure(sample, baseline(count)).rate()))
            .max(Comparator.comparingDouble(Tried::rate))
            .orElseThrow()
            .connections();

    report.line("%n%,d events, %d workers, %,d events a flush", events, WORKERS, EVENTS_PER_FLUSH);
    report.table(
        "Rows written by",
        "Events a second",
        "Writes per row per flush",
        "CPU microseconds an event",
        "of which PostgreSQL");
    Result ownRows = measure(events, baseline(connections));
    reportRow("Each worker, on its best number of connections (" + connections + ")", ownRows);
    List<Result> pooled = new ArrayList<>();
    for (int writers : WRITER_COUNTS) {
      Result result = measure(events, withWriters(writers));
      reportRow("Writers: " + writers, result);
      pooled.add(result);
    }
    report.line("%nTotals: in every run, each stack's counter, hours and days are as sent.");
    report.targets();
    for (int i = 0; i < WRITER_COUNTS.size(); i++) {
      String with = "Writers: " + WRITER_COUNTS.get(i) + ", ";
      Result result = pooled.get(i);
      report.atMost(with + "writes per row per flush", result.writesPerRow(), 1.1);
      report.atLeast(with + "times the baseline's rate", result.rate() / ownRows.rate(), 1.35);
      report.atMost(with + "times the baseline's CPU", result.micros() / ownRows.micros(), 0.7);
    }
  }

  private Function<PostgresSettings, RollupPath> withWriters(int writers) {
    return postgres -> new PooledRollups(stores.vertx(), postgres, WORKERS, writers);
  }

  private Function<PostgresSettings, RollupPath> baseline(int connections) {
    return postgres -> new OwnRowsBaseline(stores.vertx(), postgres, WORKERS, connections);
  }

  private Result measure(int events, Function<PostgresSettings, RollupPath> contender) {
    var postgres = PostgresSettings.of(stores.postgres().url(), "rollups_" + schemasMade++);
    Migrations.run(postgres);
    var database = new Database(stores.vertx(), postgres, "bench", 1);
    database.execute(INSERT_STACKS, Tuple.of(stackIds, PROJECT, ErrorTraffic.MARK)).await();
    List<List<StackOccurrence>> flushes =
        Lists.partition(occurrences.subList(0, events), EVENTS_PER_FLUSH);
    long rows = flushes.stream().mapToLong(RollupWritersPart::distinctRows).sum();
    try (RollupPath path = contender.apply(postgres)) {
      CpuClock jvm = CpuClock.ofThisProcess();
      CpuClock postgresCpu = CpuClock.of(stores.postgres().process());
      long start = System.nanoTime();
      long writes = path.write(flushes);
      var result =
          new Result(
              events / Timing.secondsSince(start),
              (double) writes / rows,
              jvm.microsPerEvent(events),
              postgresCpu.microsPerEvent(events));
      new StackTotalsCheck(traffic.totals(events), PROJECT, database).checkRollups();
      return result;
    } finally {
      // The schema is dropped, or its vacuuming would be charged to the next run.
      database.execute("SET client_min_messages = warning", Tuple.tuple()).await();
      database.execute("DROP SCHEMA " + postgres.schema() + " CASCADE", Tuple.tuple()).await();
      database.close().await();
    }
  }

  private static long distinctRows(List<StackOccurrence> flush) {
    return flush.stream()
        .flatMap(
            event ->
                Stream.of(
                    event.stackId(),
                    event.stackId() + event.date().truncatedTo(ChronoUnit.HOURS).getEpochSecond(),
                    event.stackId() + event.localDay()))
        .distinct()
        .count();
  }

  private void reportRow(String name, Result result) {
    report.line(
        "| %s | %,.0f | %.2f | %.1f | %.1f |",
        name, result.rate(), result.writesPerRow(), result.micros(), result.postgresMicros());
  }

  private StackOccurrence occurrence(int event) {
    Instant date = traffic.dateOf(event);
    return new StackOccurrence(
        1,
        stackIds[traffic.stackOf(event)],
        date,
        date,
        LocalDate.ofInstant(date, ZoneOffset.UTC),
        1,
        traffic.userOf(event),
        traffic.releaseOf(event),
        traffic.tagsOf(event));
  }
}
