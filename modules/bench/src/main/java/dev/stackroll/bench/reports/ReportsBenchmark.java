package dev.stackroll.bench.reports;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.IndexFigures;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.model.Project;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * Each report for a year and the year before, over HTTP, against the engine aggregating raw events.
 */
public final class ReportsBenchmark implements Benchmark {
  static final Map<String, String> SETTINGS =
      Map.of("STACKROLL_INGESTION_WORKERS", "2", "STACKROLL_INGESTION_ROLLUP_WRITERS", "2");

  private static final int FULL_SIZE = 5_000_000;
  private static final int DAYS = 730;
  private static final String TIME = "365d";
  private static final int ROUNDS = 11;
  private static final Duration WARM_UP = Duration.ofSeconds(3);
  private static final String BASELINE = " from raw events";
  private static final String ROLLUP_BYTES =
      "SELECT coalesce(sum(pg_total_relation_size(oid)), 0)::bigint FROM pg_class WHERE relkind ="
          + " 'r' AND relname LIKE 'rollups%' AND relnamespace = current_schema::regnamespace";

  @Override
  public String name() {
    return "reports";
  }

  @Override
  public List<String> parts() {
    return List.of("year", "journeys");
  }

  @Override
  public void run(String part, BenchmarkReport report) throws IOException, InterruptedException {
    if (part.equals("journeys")) {
      JourneysContest.run(report);
    } else {
      year(report);
    }
  }

  private static void year(BenchmarkReport report) throws IOException, InterruptedException {
    var data =
        new ReportsDataSet(
            Integer.getInteger("stackroll.bench.events", FULL_SIZE),
            DAYS,
            0,
            LocalDate.now(ReportsDataSet.ZONE));
    try (var server = new BenchServer(SETTINGS)) {
      Project project = server.stackroll().projects().create("Shop", ReportsDataSet.ZONE).await();
      var site = ProjectClient.of(server.stackroll(), project.id());
      site.post("analytics/indexes", Map.of("dimension", "source", "group_by", List.of("country")));
      site.post("goals", Map.of("name", "Signed up", "event", SiteAudience.SIGNUP));
      site.post(
          "goals", Map.of("name", "Bought", "event", SiteAudience.PURCHASE, "value", "amount"));
      Stopwatch loading = Stopwatch.createStarted();
      data.load(server.stackroll(), project);
      report.line(
          "%n%,d events over %d days, loaded in %d s.",
          data.events(), DAYS, loading.elapsed().toSeconds());
      reportSizes(server, data, report);
      race(site, new RawEventsBaseline(server.elasticsearch()), data, report);
    }
  }

  private static void reportSizes(BenchServer server, ReportsDataSet data, BenchmarkReport report) {
    String hits = server.elasticsearch().names().hits();
    server
        .elasticsearch()
        .call(client -> client.indices().flush(flush -> flush.index(hits)))
        .await();
    long indexed =
        requireNonNull(IndexFigures.ofPrimaries(server.elasticsearch(), hits, "store").store())
            .sizeInBytes();
    long rows =
        server.database().query(ROLLUP_BYTES, Tuple.tuple(), row -> row.getLong(0)).await().get(0);
    report.line(
        "Bytes an event: %d in Elasticsearch, and %d in PostgreSQL's rollups.",
        indexed / data.events(), rows / data.events());
  }

  private static void race(
      ProjectClient site, RawEventsBaseline engine, ReportsDataSet data, BenchmarkReport report) {
    var year = new TimeRange(data.daysAgo(DAYS / 2 - 1), data.daysAgo(-1));
    var yearBefore = new TimeRange(data.daysAgo(DAYS - 1), year.start());
    var race = new InterleavedTiming();
    for (ReportCase each : ReportCase.all()) {
      String path = "analytics/" + each.route() + "&compare=previous-period&time=" + TIME;
      JsonNode answer = site.get(path).await();
      checkState(
          answer.at("/plan/complete").asBoolean()
              && !answer.at("/plan/steps").findValuesAsText("source").contains(QueryPlan.RAW),
          "%s is not from rollups alone",
          each.name());
      checkState(
          ReportCase.countIn(answer) == each.baseline().apply(engine, year).await(),
          "%s differs from raw events",
          each.name());
      Stopwatch exact = Stopwatch.createStarted();
      checkState(
          ReportCase.countIn(site.get(path + "&source=raw").await()) == ReportCase.countIn(answer),
          "%s differs by source",
          each.name());
      report.line("%s with source=raw, once: %d ms", each.name(), exact.elapsed().toMillis());
      race.add(each.name(), () -> site.get(path));
      race.add(
          each.name() + BASELINE,
          () ->
              Future.all(
                  each.baseline().apply(engine, year), each.baseline().apply(engine, yearBefore)));
    }
    race.warmUp(WARM_UP);
    Map<String, InterleavedTiming.Timing> timings = race.run(ROUNDS);
    report.timings("Report", timings);
    report.targets();
    for (ReportCase each : ReportCase.all()) {
      report.atLeast(
          each.name() + ", times faster",
          requireNonNull(timings.get(each.name() + BASELINE)).median()
              / requireNonNull(timings.get(each.name())).median(),
          30);
    }
  }
}
