package dev.stackroll.bench.questions;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.stackroll.bench.BenchServer;
import dev.stackroll.bench.BenchmarkReport;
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
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** Asks everyday questions of Stackroll over HTTP and of ClickHouse, and checks each answer. */
public final class QuestionsBenchmark {
  public static final List<String> PARTS = List.of("1m", "10m");

  private static final int ROUNDS = 15;
  private static final Duration WARM_UP = Duration.ofSeconds(1);
  private static final String IN_CLICKHOUSE = " in ClickHouse";

  public void run(String part, BenchmarkReport report) throws IOException, InterruptedException {
    int events =
        Integer.getInteger("stackroll.bench.events", 1_000_000) * (part.equals("1m") ? 1 : 10);
    Path program = Path.of(System.getProperty("stackroll.home"), "modules/bench/clickhouse");
    ClickHouse.install(program);
    Path folder = Files.createTempDirectory("stackroll-bench-");
    try (var server = new BenchServer(Map.of());
        var rows = new ClickHouseRows(folder);
        var clickHouse = new ClickHouse(program, folder.resolve("clickhouse"))) {
      Stopwatch loading = Stopwatch.createStarted();
      QuestionData data = QuestionData.load(events, server.stackroll(), server.database(), rows);
      report.line(
          "%n%,d errors and as many tracked events, loaded in %d s.",
          events, loading.elapsed().toSeconds());
      rows.loadInto(clickHouse);
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      String token = server.stackroll().adminToken();
      try (ServerJvm jvm = server.moveToOwnJvm()) {
        var http = server.vertx().createHttpClient();
        LongFunction<ProjectClient> clients = id -> new ProjectClient(http, jvm.port(), token, id);
        List<Question> questions = data.questions(clients);
        Map<String, Timing> timings = race(questions, clickHouse);
        report.targets();
        for (Question each : questions) {
          double theirs = requireNonNull(timings.get(each.name() + IN_CLICKHOUSE)).median();
          report.atMost(
              each.name(), requireNonNull(timings.get(each.name())).median(), 2 * theirs + 25);
        }
        List<Double> ratios =
            questions.stream()
                .map(
                    each ->
                        Timing.ratioOfMedians(timings, each.name(), each.name() + IN_CLICKHOUSE))
                .toList();
        report.atMost(
            "The median question, times ClickHouse",
            Quantiles.median().compute(ratios),
            part.equals("1m") ? 1 : 0.5);
        jvm.stopAndReportHeap(report);
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static Map<String, Timing> race(List<Question> questions, ClickHouse clickHouse) {
    var race = new InterleavedTiming();
    for (Question each : questions) {
      String sql = AnswerCheck.check(each, clickHouse);
      race.add(each.name(), each.ask()::get);
      race.add(each.name() + IN_CLICKHOUSE, () -> Future.succeededFuture(clickHouse.run(sql)));
    }
    race.warmUp(WARM_UP);
    return race.run(ROUNDS);
  }
}
