package dev.stackroll.bench.reports;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.ingest.ServerJvm;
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
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A funnel, a segment and the impact ranking, against {@link VisitorRowsBaseline}, in a small
 * project and one ten times as large.
 */
final class JourneysContest {
  private static final int FULL_SIZE = 1_000_000;
  private static final int GROWTH = 10;
  private static final int DAYS = 30;
  private static final double ERROR_SHARE = 0.1;
  private static final int ROUNDS = 7;
  private static final Duration WARM_UP = Duration.ofSeconds(5);
  private static final String TIME = "32d";
  private static final String BASELINE = ", bare engine";
  private static final String SMALL = ", a tenth of the events";

  private static final Map<String, ?> FUNNEL =
      Map.of(
          "time",
          TIME,
          "window_minutes",
          Duration.ofDays(7).toMinutes(),
          "steps",
          Stream.of(Hit.PAGEVIEW, SiteAudience.SIGNUP, SiteAudience.PURCHASE)
              .map(event -> Map.of("event", event))
              .toList());

  private record Question(
      String name, Function<ProjectClient, Future<JsonNode>> ask, List<String> events) {
    Question(String name, Function<ProjectClient, Future<JsonNode>> ask, String... events) {
      this(name, ask, List.of(events));
    }
  }

  private JourneysContest() {}

  static void run(dev.stackroll.bench.BenchmarkReport report)
      throws IOException, InterruptedException {
    int events = Integer.getInteger("stackroll.bench.events", FULL_SIZE);
    try (var server = new BenchServer(ReportsBenchmark.SETTINGS)) {
      long small = load(server.stackroll(), events / GROWTH);
      long large = load(server.stackroll(), events);
      String token = server.stackroll().adminToken();
      try (ServerJvm jvm = server.moveToOwnJvm()) {
        io.vertx.core.http.HttpClient client = server.vertx().createHttpClient();
        report.line(
            "%n%,d tracked events over %d days. A tenth of the visits meet one of %d errors.",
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

  private static List<Question> questions() {
    Map<String, ?> segment =
        Map.of(
            "time",
            TIME,
            "segments",
            "visitors with " + SiteAudience.PURCHASE,
            "group_by",
            "source",
            "metrics",
            List.of("visitors", "pageviews"));
    return List.of(
        new Question(
            "Funnel",
            site -> site.ask("analytics/funnel", FUNNEL),
            Hit.PAGEVIEW,
            SiteAudience.SIGNUP,
            SiteAudience.PURCHASE),
        new Question(
            "Segment",
            site -> site.ask("analytics/query", segment),
            Hit.PAGEVIEW,
            SiteAudience.PURCHASE),
        new Question(
            "Impact ranking",
            site ->
                site.get("analytics/impact?goal=%s&time=%s".formatted(SiteAudience.PURCHASE, TIME)),
            Hit.PAGEVIEW,
            SiteAudience.PURCHASE,
            Hit.ERROR));
  }

  private static void race(
      ProjectClient large,
      ProjectClient small,
      Elasticsearch elasticsearch,
      dev.stackroll.bench.BenchmarkReport report) {
    long visitors =
        large.ask("analytics/funnel", FUNNEL).await().requiredAt("/steps/0/visitors").asLong();
    var engine = new VisitorRowsBaseline(elasticsearch, large.projectId(), visitors);
    checkState(
        engine.of(List.of(Hit.PAGEVIEW)).await() == visitors,
        "The funnel and the engine differ in their visitors");
    report.line("They are by %,d visitors.", visitors);
    var race = new InterleavedTiming();
    for (Question each : questions()) {
      race.add(each.name(), () -> each.ask().apply(large));
      race.add(each.name() + BASELINE, () -> engine.of(each.events()));
      race.add(each.name() + SMALL, () -> each.ask().apply(small));
    }
    race.warmUp(WARM_UP);
    Map<String, InterleavedTiming.Timing> timings = race.run(ROUNDS);
    report.timings("Question", timings);
    report.targets();
    ToDoubleFunction<String> median = name -> requireNonNull(timings.get(name)).median();
    for (Question each : questions()) {
      double own = median.applyAsDouble(each.name());
      report.atMost(
          each.name() + ", times the bare engine",
          own / median.applyAsDouble(each.name() + BASELINE),
          2);
      report.atMost(
          each.name() + ", times a tenth of the events",
          own / median.applyAsDouble(each.name() + SMALL),
          GROWTH);
    }
  }
}
