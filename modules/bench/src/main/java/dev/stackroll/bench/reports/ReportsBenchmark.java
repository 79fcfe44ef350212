package dev.stackroll.bench.reports;

import static com.google.common.base.Preconditions.checkState;
import static dev.stackroll.bench.reports.SiteAudience.PURCHASE;
import static dev.stackroll.bench.reports.SiteAudience.SIGNUP;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.HitBytes;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.model.Project;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.server.Stackroll;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Times each report for a year and the year before, against {@link RawEventsBaseline}. */
public final class ReportsBenchmark {
  public static final List<String> PARTS = List.of("year", "journeys");

  static final Map<String, String> SETTINGS =
      ImmutableMap.<String, String>builder()
          .put("STACKROLL_INGESTION_WORKERS", "2")
          .put("STACKROLL_INGESTION_ROLLUP_WRITERS", "2")
          .putAll(BenchServer.NO_AUTOMATIC_ROLLUPS) // A build would take a core from the reads.
          .buildOrThrow();

  private static final int FULL_SIZE = 5_000_000;
  private static final int DAYS = 730;

  /** A year that is over, since a comparison that is cut short reads its last hour raw. */
  private static final String TIME = "today-365..yesterday";

  private static final int ROUNDS = 11;
  private static final Duration WARM_UP = Duration.ofSeconds(3);
  private static final String BASELINE = " from raw events";

  private ReportsBenchmark() {}

  public static void run(String part, BenchmarkReport report)
      throws IOException, InterruptedException {
    if (part.equals("journeys")) {
      JourneysContest.run(report);
    } else {
      year(report);
    }
  }

  private static void year(BenchmarkReport report) throws IOException, InterruptedException {
    int events = Integer.getInteger("stackroll.bench.events", FULL_SIZE);
    var data = new ReportsDataSet(events, DAYS, 0, LocalDate.now(ReportsDataSet.ZONE));
    try (var server = new BenchServer(SETTINGS)) {
      Stackroll stackroll = server.stackroll();
      Project project = stackroll.projects().create("Shop", ReportsDataSet.ZONE).await();
      var client = stackroll.vertx().createHttpClient();
      var site = new ProjectClient(client, stackroll.port(), stackroll.adminToken(), project.id());
      var index = Map.of("dimension", "source", "group_by", List.of("country"));
      site.post("analytics/indexes", index).await();
      site.post("goals", Map.of("name", "Signed up", "event", SIGNUP)).await();
      site.post("goals", Map.of("name", "Bought", "event", PURCHASE, "value", "amount")).await();
      Stopwatch loading = Stopwatch.createStarted();
      data.load(stackroll, project);
      report.line(
          "%n%,d events over %d days, loaded in %d s.",
          data.events(), DAYS, loading.elapsed().toSeconds());
      HitBytes bytes = HitBytes.of(server);
      report.line(
          "Bytes an event: %d in Elasticsearch, and %d in PostgreSQL's rollups.",
          bytes.elasticsearch() / events, bytes.postgres() / events);
      race(site, new RawEventsBaseline(server.elasticsearch()), data, report);
    }
  }

  private static void race(
      ProjectClient site, RawEventsBaseline raw, ReportsDataSet data, BenchmarkReport report) {
    var year = new TimeRange(data.daysAgo(DAYS / 2), data.daysAgo(0));
    var yearBefore = new TimeRange(data.daysAgo(DAYS), year.start());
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
          ReportCase.countIn(answer) == each.baseline().apply(raw, year).await(),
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
              Future.all(each.baseline().apply(raw, year), each.baseline().apply(raw, yearBefore)));
    }
    race.warmUp(WARM_UP);
    Map<String, Timing> timings = race.run(ROUNDS);
    report.timings("Report", timings);
    report.targets();
    for (ReportCase each : ReportCase.all()) {
      double speedUp = Timing.ratioOfMedians(timings, each.name() + BASELINE, each.name());
      report.atLeast(each.name() + ", times faster", speedUp, 30);
    }
  }
}
