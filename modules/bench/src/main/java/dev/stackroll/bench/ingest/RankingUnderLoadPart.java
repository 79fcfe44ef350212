package dev.stackroll.bench.ingest;

import static java.util.Objects.requireNonNull;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.bench.ranking.DataSetLoader;
import dev.stackroll.bench.ranking.RankingDataSet;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Ranks a large project up to the present, at rest and while that project takes in errors. */
record RankingUnderLoadPart(BenchStores rig, BenchmarkReport report) {
  private static final KeepAliveConnections.Shape POSTS = new KeepAliveConnections.Shape(1_000, 8);
  private static final int WARM_UP = 100_000;
  private static final int BURST = 200_000;
  private static final int EVENTS_A_POST = 100;
  private static final Duration LENGTH = Duration.ofSeconds(40);

  /** One person's pace, so that the reads are not the load. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  void run() throws IOException, InterruptedException {
    try (var server = new MeasuredServer(rig, Commits.GROUPED)) {
      Project project = server.newProject();
      RankingDataSet.LARGE.posts().forEachRemaining(body -> server.post(project, body).await());
      server.flush();
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      int rate = (int) (topRate(server) / 2);

      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      // Dated from about when they will be sent, after the two idle rounds.
      var traffic =
          new ErrorTraffic(
              Instant.now().plus(LENGTH.multipliedBy(2)), Duration.ofSeconds(1).dividedBy(rate));
      int events = rate * (int) LENGTH.toSeconds();
      try (var bodies = new PreparedBodies(rig.folder().resolve("steady"), events, traffic::line)) {
        Map<String, Timing> timings = new LinkedHashMap<>();
        read(server, project);
        timings.put("Idle", read(server, project));
        var posting = CompletableFuture.runAsync(() -> postSteadily(server, project, bodies, rate));
        timings.put("Ingesting", read(server, project));
        posting.join();
        report.line(
            "%nPosted %,d events a second, half the top rate, which left %,.0f in the journal.",
            rate, server.metric("stackroll_journal_depth"));
        report.timings("A ranked page over HTTP", timings);
        report.targets();
        report.atMost(
            "p95 while ingesting, over idle",
            requireNonNull(timings.get("Ingesting")).p95()
                / requireNonNull(timings.get("Idle")).p95(),
            3);
      }
    }
  }

  /** From the first post to the end of a flush, in a project of its own. */
  private double topRate(MeasuredServer server) throws IOException {
    Project project = server.newProject();
    var traffic = new ErrorTraffic();
    try (var bodies =
        new PreparedBodies(rig.folder().resolve("burst"), WARM_UP + BURST, traffic::line)) {
      server
          .line()
          .load(bodies, 0, WARM_UP, POSTS, () -> false, body -> server.post(project, body));
      server.flush();
      long start = System.nanoTime();
      server
          .line()
          .load(
              bodies,
              WARM_UP,
              bodies.size(),
              POSTS,
              () -> false,
              body -> server.post(project, body));
      server.flush();
      return BURST / KeepAliveConnections.secondsSince(start);
    }
  }

  private static void postSteadily(
      MeasuredServer server, Project project, PreparedBodies bodies, int rate) {
    List<Future<?>> answers = new ArrayList<>();
    long start = System.nanoTime();
    for (int first = 0; first < bodies.size(); first += EVENTS_A_POST) {
      LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(first) / rate - System.nanoTime());
      answers.add(
          server.post(project, bodies.read(first, Math.min(bodies.size(), first + EVENTS_A_POST))));
    }
    Future.all(answers).await();
  }

  private static Timing read(MeasuredServer server, Project project) throws InterruptedException {
    List<Double> millis = new ArrayList<>();
    for (long end = System.nanoTime() + LENGTH.toNanos(); System.nanoTime() < end; ) {
      long start = System.nanoTime();
      server.get("/api/v2/projects/" + project.id() + "/stack-rollups?limit=25&time=90d");
      millis.add(KeepAliveConnections.secondsSince(start) * 1_000);
      Thread.sleep(PAUSE.toMillis());
    }
    return Timing.of(millis);
  }
}
