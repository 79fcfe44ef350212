package dev.stackroll.bench.reports;

import static com.google.common.base.Preconditions.checkState;
import static dev.stackroll.bench.reports.SiteAudience.PURCHASE;
import static dev.stackroll.bench.reports.SiteAudience.SIGNUP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.ServerJvm;
import dev.stackroll.model.Json;
import dev.stackroll.model.Project;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.server.Stackroll;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Times a funnel, a segment and the impact ranking against {@link VisitorRowsBaseline}, in a small
 * project and one ten times as large.
 */
final class JourneysContest {
  private static final int FULL_SIZE = 1_000_000;
  private static final int GROWTH = 10;
  private static final int DAYS = 30;
  private static final double ERROR_SHARE = 0.1;
  private static final int ROUNDS = 7;
  private static final Duration WARM_UP = Duration.ofSeconds(5);
  private static final String BASELINE = ", bare Elasticsearch";
  private static final String SMALL = ", a tenth of the events";

  private static final JsonNode FUNNEL =
      Json.read(
          """
          {"time": "32d", "window_minutes": 10080,
           "steps": [{"event": "pageview"}, {"event": "signup"}, {"event": "purchase"}]}
          """);
  private static final JsonNode SEGMENT =
      Json.read(
          """
          {"time": "32d", "segments": "visitors with purchase", "group_by": "source",
           "metrics": ["visitors", "pageviews"]}
          """);

  /** The events are those that the baseline must read to answer the question. */
  private record Question(
      String name, Function<ProjectClient, Future<JsonNode>> ask, List<String> events) {}

  private static final List<Question> QUESTIONS =
      List.of(
          new Question(
              "Funnel",
              site -> site.post("analytics/funnel", FUNNEL),
              List.of(Hit.PAGEVIEW, SIGNUP, PURCHASE)),
          new Question(
              "Segment",
              site -> site.post("analytics/query", SEGMENT),
              List.of(Hit.PAGEVIEW, PURCHASE)),
          new Question(
              "Impact ranking",
              site -> site.get("analytics/impact?goal=purchase&time=32d"),
              List.of(Hit.PAGEVIEW, PURCHASE, Hit.ERROR)));

  private JourneysContest() {}

  static void run(BenchmarkReport report) throws IOException, InterruptedException {
    int events = Integer.getInteger("stackroll.bench.events", FULL_SIZE);
    try (var server = new BenchServer(ReportsBenchmark.SETTINGS)) {
      long small = load(server.stackroll(), events / GROWTH);
      long large = load(server.stackroll(), events);
      String token = server.stackroll().adminToken();
      try (ServerJvm jvm = server.moveToOwnJvm()) {
        var client = server.vertx().createHttpClient();
        report.line(
            "%n%,d tracked events over %d days. A tenth of the sessions meet one of %d errors.",
            events, DAYS, ReportsDataSet.STACKS);
        race(
            new ProjectClient(client, jvm.port(), token, large),
            new ProjectClient(client, jvm.port(), token, small),
            server.elasticsearch(),
            report);
        jvm.stopAndReportHeap(report);
      }
    }
  }

  private static long load(Stackroll stackroll, int events) throws InterruptedException {
    Project project = stackroll.projects().create("Shop", ReportsDataSet.ZONE).await();
    new ReportsDataSet(events, DAYS, ERROR_SHARE, LocalDate.now(ReportsDataSet.ZONE))
        .load(stackroll, project);
    return project.id();
  }

  private static void race(
      ProjectClient large,
      ProjectClient small,
      Elasticsearch elasticsearch,
      BenchmarkReport report) {
    long visitors =
        large.post("analytics/funnel", FUNNEL).await().requiredAt("/steps/0/visitors").asLong();
    var baseline = new VisitorRowsBaseline(elasticsearch, large.projectId(), visitors);
    checkState(
        baseline.countRows(List.of(Hit.PAGEVIEW)).await() == visitors,
        "The funnel and the baseline differ in their visitors");
    report.line("They are by %,d visitors.", visitors);
    var race = new InterleavedTiming();
    for (Question each : QUESTIONS) {
      race.add(each.name(), () -> each.ask().apply(large));
      race.add(each.name() + BASELINE, () -> baseline.countRows(each.events()));
      race.add(each.name() + SMALL, () -> each.ask().apply(small));
    }
    race.warmUp(WARM_UP);
    Map<String, Timing> timings = race.run(ROUNDS);
    report.timings("Question", timings);
    report.targets();
    for (Question each : QUESTIONS) {
      String name = each.name();
      double overBaseline = Timing.ratioOfMedians(timings, name, name + BASELINE);
      report.atMost(name + ", times bare Elasticsearch", overBaseline, 2);
      double overSmall = Timing.ratioOfMedians(timings, name, name + SMALL);
      report.atMost(name + ", times a tenth of the events", overSmall, GROWTH);
    }
  }
}
