package dev.stackroll.bench.questions;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.HitBytes;
import dev.stackroll.bench.InterleavedTiming;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.ServerJvm;
import dev.stackroll.bench.ranking.DataSetLoader;
import dev.stackroll.bench.reports.ProjectClient;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * Times the questions on one size of data, twice: on a server that may build no rollups by itself,
 * as when a question is first asked, and then on one that has built those that it wants.
 *
 * @param medianTarget is the most that the median question may take, over ClickHouse's time
 */
record QuestionsContest(BenchmarkReport report, int events, double medianTarget) {
  private static final int ROUNDS = 15;
  private static final Duration WARM_UP = Duration.ofSeconds(1);
  private static final String IN_CLICKHOUSE = " in ClickHouse";
  private static final int MAX_PAGE_VIEW_BYTES = 410;

  /** The server wants a rollup after fewer requests than this. */
  private static final int ASKS_TO_MAKE_A_HABIT = 10;

  /** Builds follow each other more closely than this. */
  private static final Duration QUIET_AFTER_BUILDS = Duration.ofSeconds(20);

  /** The median milliseconds that one question took in each system. */
  private record Times(double stackroll, double clickHouse) {
    double ratio() {
      return stackroll / clickHouse;
    }

    double limit() {
      return 2 * clickHouse + 25;
    }
  }

  /** Gives the milliseconds of the questions whose time must grow slowly with the events. */
  Map<String, Double> run() throws IOException, InterruptedException {
    Path program = Path.of(System.getProperty("stackroll.home"), "modules/bench/clickhouse");
    ClickHouse.install(program);
    Path folder = Files.createTempDirectory("stackroll-bench-");
    try (var server = new BenchServer(Map.of());
        var rows = new ClickHouseRows(folder);
        var clickHouse = new ClickHouse(program, folder.resolve("clickhouse"))) {
      Stopwatch loading = Stopwatch.createStarted();
      QuestionData data = QuestionData.create(server.stackroll());
      data.loadSite(events, server.stackroll(), rows);
      long siteRowBytes = HitBytes.of(server).postgres();
      data.loadErrors(events, server.stackroll(), server.database(), rows);
      rows.loadInto(clickHouse);
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      report.line(
          "%n%,d errors and as many tracked events, loaded in %d s.",
          events, loading.elapsed().toSeconds());
      // The errors have analytics rows too, which are no cost of a page view.
      return raceTwice(server, data, clickHouse, HitBytes.of(server).postgres() - siteRowBytes);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Map<String, Double> raceTwice(
      BenchServer server, QuestionData data, ClickHouse clickHouse, long errorRowBytes)
      throws IOException, InterruptedException {
    Map<String, Times> first;
    try (ServerJvm jvm = server.moveToOwnJvm(BenchServer.NO_AUTOMATIC_ROLLUPS)) {
      first = race(data.questions(clients(server, jvm)), clickHouse);
      jvm.stopAndReportHeap(report);
    }
    try (ServerJvm jvm = server.moveToOwnJvm(Map.of())) {
      LongFunction<ProjectClient> clients = clients(server, jvm);
      List<Question> questions = data.questions(clients);
      for (int asked = 0; asked < ASKS_TO_MAKE_A_HABIT; asked++) {
        questions.forEach(each -> each.ask().get().await());
      }
      awaitAutomaticRollups(clients.apply(data.site().id()));
      reportTimes(first, race(questions, clickHouse));
      HitBytes bytes = HitBytes.of(server);
      long rowBytes = bytes.postgres() - errorRowBytes;
      report.atMost(
          "Bytes a tracked event, %d of them in PostgreSQL".formatted(rowBytes / events),
          (double) (bytes.elasticsearch() + rowBytes) / events,
          MAX_PAGE_VIEW_BYTES);
      Map<String, Double> millis = new LinkedHashMap<>();
      for (Question each : data.errorQuestions(clients).underEnvironmentLevelOrRelease()) {
        millis.put(each.name(), requireNonNull(first.get(each.name())).stackroll());
      }
      return millis;
    }
  }

  private static LongFunction<ProjectClient> clients(BenchServer server, ServerJvm jvm) {
    var http = server.vertx().createHttpClient();
    return project -> new ProjectClient(http, jvm.port(), server.stackroll().adminToken(), project);
  }

  private void awaitAutomaticRollups(ProjectClient site) throws InterruptedException {
    Stopwatch waiting = Stopwatch.createStarted();
    Duration lastBuilding = Duration.ZERO;
    while (waiting.elapsed().minus(lastBuilding).compareTo(QUIET_AFTER_BUILDS) < 0) {
      Thread.sleep(1_000);
      if (site.get("analytics/definitions")
          .await()
          .findValuesAsText("state")
          .contains("building")) {
        lastBuilding = waiting.elapsed();
      }
    }
    report.line(
        "The server built these by itself, in %d s: %s",
        lastBuilding.toSeconds(),
        site.get("analytics/definitions")
            .await()
            .valueStream()
            .filter(definition -> definition.path("automatic").asBoolean())
            .map(definition -> definition.required("dimensions"))
            .toList());
  }

  private static Map<String, Times> race(List<Question> questions, ClickHouse clickHouse) {
    var race = new InterleavedTiming();
    for (Question each : questions) {
      String sql = AnswerCheck.check(each, clickHouse);
      race.add(each.name(), each.ask()::get);
      race.add(each.name() + IN_CLICKHOUSE, () -> Future.succeededFuture(clickHouse.run(sql)));
    }
    race.warmUp(WARM_UP);
    Map<String, Timing> timings = race.run(ROUNDS);
    Map<String, Times> times = new LinkedHashMap<>();
    for (Question each : questions) {
      times.put(
          each.name(),
          new Times(
              requireNonNull(timings.get(each.name())).median(),
              requireNonNull(timings.get(each.name() + IN_CLICKHOUSE)).median()));
    }
    return times;
  }

  private void reportTimes(Map<String, Times> first, Map<String, Times> settled) {
    report.table("Question", "At first, ms", "ClickHouse", "With automatic rollups", "ClickHouse");
    first.forEach(
        (name, times) -> {
          Times later = requireNonNull(settled.get(name));
          report.line(
              "| %s | %.0f | %.0f | %.0f | %.0f |",
              name, times.stackroll(), times.clickHouse(), later.stackroll(), later.clickHouse());
        });
    report.line(
        "%nAt first, the median question takes %.2f of ClickHouse's time.", medianRatio(first));
    report.targets();
    first.forEach(
        (name, times) -> report.atMost(name + ", ms at first", times.stackroll(), times.limit()));
    report.atMost(
        "The median question, times ClickHouse's time", medianRatio(settled), medianTarget);
  }

  private static double medianRatio(Map<String, Times> times) {
    return Quantiles.median().compute(times.values().stream().map(Times::ratio).toList());
  }
}
