package dev.stackroll.bench.questions;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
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
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.model.Project;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.rollup.blocks.HitBlockStore;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * Times the questions on one size of data, twice: on a server that may build no rollups by itself,
 * as when a question is first asked, and then on one that has built those that it wants.
 *
 * @param rounds is how often each question is timed
 * @param medianTarget is the most that the median question may take, over ClickHouse's time
 */
record QuestionsContest(BenchmarkReport report, int events, int rounds, double medianTarget) {
  private static final Duration WARM_UP = Duration.ofSeconds(1);
  private static final String IN_CLICKHOUSE = " in ClickHouse";
  private static final int MAX_PAGE_VIEW_BYTES = 410;

  /** The server wants a rollup after fewer requests than this. */
  private static final int ASKS_TO_MAKE_A_HABIT = 6;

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
      data.loadErrors(events, server.stackroll(), server.database(), rows);
      rows.loadInto(clickHouse);
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      report.line(
          "%n%,d errors and as many tracked events, loaded in %d s.",
          events, loading.elapsed().toSeconds());
      return raceTwice(server, data, clickHouse);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Map<String, Double> raceTwice(
      BenchServer server, QuestionData data, ClickHouse clickHouse)
      throws IOException, InterruptedException {
    Map<String, Times> first;
    try (ServerJvm jvm = server.moveToOwnJvm(BenchServer.NO_AUTOMATIC_ROLLUPS)) {
      first = race(data.questions(clients(server, jvm)), clickHouse);
      reportTimes("At first", first);
      jvm.stopAndReportHeap(report);
    }
    try (ServerJvm jvm = server.moveToOwnJvm(Map.of())) {
      LongFunction<ProjectClient> clients = clients(server, jvm);
      List<Question> questions =
          data.questions(clients).stream().filter(each -> first.containsKey(each.name())).toList();
      for (int asked = 0; asked < ASKS_TO_MAKE_A_HABIT; asked++) {
        questions.forEach(each -> askPastFailure(each).await());
      }
      awaitAutomaticRollups(clients.apply(data.site().id()));
      Map<String, Times> settled = race(questions, clickHouse);
      reportTimes("With automatic rollups", settled);
      reportTargets(first, settled);
      reportBytes(server, data);
      report.requireNoFailure();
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

  /** Leaves out a question that fails, so that an hour of loading still gives the other times. */
  private Map<String, Times> race(List<Question> questions, ClickHouse clickHouse) {
    var race = new InterleavedTiming();
    List<String> answered = new ArrayList<>();
    for (Question each : questions) {
      try {
        String sql = AnswerCheck.check(each, clickHouse);
        race.add(each.name(), () -> askPastFailure(each));
        race.add(each.name() + IN_CLICKHOUSE, () -> Future.succeededFuture(clickHouse.run(sql)));
        answered.add(each.name());
      } catch (RuntimeException failure) {
        report.failure(each.name(), failure);
      }
    }
    race.warmUp(WARM_UP);
    Map<String, Timing> timings = race.run(rounds);
    return Maps.toMap(
        answered,
        name ->
            new Times(
                requireNonNull(timings.get(name)).median(),
                requireNonNull(timings.get(name + IN_CLICKHOUSE)).median()));
  }

  /** The time until a question fails counts like that of an answer. */
  private Future<?> askPastFailure(Question question) {
    return question
        .ask()
        .get()
        .onFailure(failure -> report.failure(question.name(), failure))
        .otherwiseEmpty();
  }

  private void reportTimes(String stage, Map<String, Times> times) {
    report.table(stage, "Stackroll, ms", "ClickHouse, ms");
    times.forEach(
        (name, each) ->
            report.line("| %s | %.0f | %.0f |", name, each.stackroll(), each.clickHouse()));
    report.line("%nThe median question takes %.2f of ClickHouse's time.", medianRatio(times));
  }

  private void reportTargets(Map<String, Times> first, Map<String, Times> settled) {
    report.targets();
    first.forEach(
        (name, times) -> report.atMost(name + ", ms at first", times.stackroll(), times.limit()));
    report.atMost(
        "The median question, times ClickHouse's time", medianRatio(settled), medianTarget);
  }

  /** A load at full speed leaves dead rows, whose space the hourly sweep may give back. */
  private void reportBytes(BenchServer server, QuestionData data) {
    long loaded = bytesOfSitesRows(server, data);
    new HitBlockStore(server.database()).freeDiskSpace().await();
    long swept = bytesOfSitesRows(server, data);
    report.atMost(
        "Bytes a tracked event, %d of them in PostgreSQL (%d before a sweep)"
            .formatted(swept / events, loaded / events),
        (double) (HitBytes.of(server).elasticsearch() + swept) / events,
        MAX_PAGE_VIEW_BYTES);
  }

  /** The errors have rows in the same table, which are no cost of a page view. */
  private static long bytesOfSitesRows(BenchServer server, QuestionData data) {
    double ofSite = bytesInBlocks(server, data.site());
    double share = ofSite / (ofSite + bytesInBlocks(server, data.errors()));
    return Math.round(share * HitBytes.of(server).postgres());
  }

  private static double bytesInBlocks(BenchServer server, Project project) {
    var rules = new AnalyticsRulesStore(server.database()).current(project.id()).await();
    List<Integer> all = rules.definitions().stream().map(RollupDefinition::id).toList();
    var byDefinition =
        new HitBlockStore(server.database()).bytesByDefinition(project.id(), all).await();
    return byDefinition.values().stream().mapToDouble(Long::doubleValue).sum();
  }

  private static double medianRatio(Map<String, Times> times) {
    return Quantiles.median().compute(times.values().stream().map(Times::ratio).toList());
  }
}
