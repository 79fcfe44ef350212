package dev.stackroll.bench.ingest;

import com.google.common.collect.Lists;
import dev.stackroll.bench.Report;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Migrations;
import dev.stackroll.catalog.PostgresSettings;
import dev.stackroll.ingest.PooledRollups;
import dev.stackroll.model.Ids;
import dev.stackroll.rollup.Occurrence;
import dev.stackroll.rollup.OwnRowsBaseline;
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

/** The path from decoded events to committed rows, with writers and without, in this JVM. */
final class Rollups {
  private static final int WORKERS = 20;
  private static final List<Integer> WRITERS = List.of(1, 4, 8);
  private static final List<Integer> BASELINE_CONNECTIONS = List.of(1, 2, 4, 8, WORKERS);

  /** What the default flush interval brings at 10,000 events a second. */
  private static final int EVENTS_A_FLUSH = 20_000;

  private static final int SAMPLE_FLUSHES = 4;
  private static final long PROJECT = 1;
  private static final String OPEN_STACKS =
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

  private final Rig rig;
  private final Report report;
  private final Traffic traffic = new Traffic();
  private final String[] stackIds = new String[Traffic.STACKS];
  private final List<Occurrence> occurrences;
  private int schemas;

  Rollups(Rig rig, Report report, int events) {
    this.rig = rig;
    this.report = report;
    Arrays.setAll(stackIds, stack -> Ids.stack(PROJECT, Traffic.MARK + stack, 0));
    occurrences = IntStream.range(0, events).mapToObj(this::occurrence).toList();
  }

  void run() {
    int events = occurrences.size();
    int sample = Math.min(events, SAMPLE_FLUSHES * EVENTS_A_FLUSH);
    measure(Math.min(events, 3 * sample), pool(4));
    measure(sample, baseline(2));
    record Tried(int connections, double rate) {}
    int connections =
        BASELINE_CONNECTIONS.stream()
            .map(count -> new Tried(count, measure(sample, baseline(count)).rate()))
            .max(Comparator.comparingDouble(Tried::rate))
            .orElseThrow()
            .connections();

    report.line("%n%,d events, %d workers, %,d events a flush", events, WORKERS, EVENTS_A_FLUSH);
    report.table(
        "Rows written by",
        "Events a second",
        "Writes per row per flush",
        "CPU microseconds an event",
        "of which PostgreSQL");
    Result own = measure(events, baseline(connections));
    print("Each worker, on its best number of connections (" + connections + ")", own);
    List<Result> pooled = new ArrayList<>();
    for (int writers : WRITERS) {
      Result result = measure(events, pool(writers));
      print("Writers: " + writers, result);
      pooled.add(result);
    }
    report.line("%nTotals: in every run, each stack's counter, hours and days are as sent.");
    report.targets();
    for (int i = 0; i < WRITERS.size(); i++) {
      String with = "Writers: " + WRITERS.get(i) + ", ";
      Result result = pooled.get(i);
      report.atMost(with + "writes per row per flush", result.writesPerRow(), 1.1);
      report.atLeast(with + "times the baseline's rate", result.rate() / own.rate(), 1.35);
      report.atMost(with + "times the baseline's CPU", result.micros() / own.micros(), 0.7);
    }
  }

  private Function<PostgresSettings, RollupPath> pool(int writers) {
    return postgres -> new PooledRollups(rig.vertx(), postgres, WORKERS, writers);
  }

  private Function<PostgresSettings, RollupPath> baseline(int connections) {
    return postgres -> new OwnRowsBaseline(rig.vertx(), postgres, WORKERS, connections);
  }

  private Result measure(int events, Function<PostgresSettings, RollupPath> contender) {
    var postgres = PostgresSettings.of(rig.postgres().url(), "rollups_" + schemas++);
    Migrations.run(postgres);
    var database = new Database(rig.vertx(), postgres, "bench", 1);
    database.execute(OPEN_STACKS, Tuple.of(stackIds, PROJECT, Traffic.MARK)).await();
    List<List<Occurrence>> flushes =
        Lists.partition(occurrences.subList(0, events), EVENTS_A_FLUSH);
    long rows = flushes.stream().mapToLong(Rollups::distinctRows).sum();
    try (RollupPath path = contender.apply(postgres)) {
      CpuClock jvm = CpuClock.ofThisProcess();
      CpuClock server = CpuClock.of(rig.postgres().process());
      long start = System.nanoTime();
      long writes = path.write(flushes);
      var result =
          new Result(
              events / Line.secondsSince(start),
              (double) writes / rows,
              jvm.microsEach(events),
              server.microsEach(events));
      new Totals(traffic.totals(events), PROJECT, database).checkRollups();
      return result;
    } finally {
      // Or its vacuuming would be charged to the next run.
      database.execute("SET client_min_messages = warning", Tuple.tuple()).await();
      database.execute("DROP SCHEMA " + postgres.schema() + " CASCADE", Tuple.tuple()).await();
      database.close().await();
    }
  }

  private static long distinctRows(List<Occurrence> flush) {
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

  private void print(String name, Result result) {
    report.line(
        "| %s | %,.0f | %.2f | %.1f | %.1f |",
        name, result.rate(), result.writesPerRow(), result.micros(), result.postgresMicros());
  }

  private Occurrence occurrence(int event) {
    Instant date = traffic.dateOf(event);
    return new Occurrence(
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
