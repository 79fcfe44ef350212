package dev.stackroll.bench.ingest;

import com.google.common.collect.ImmutableMap;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.bench.ranking.DataSetLoader;
import dev.stackroll.bench.ranking.RankingDataSet;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Ranks a large project up to the present, at rest and while that project takes in errors. */
record RankingUnderLoadPart(BenchStores stores, BenchmarkReport report) {
  private static final int WARM_UP_EVENTS = 100_000;
  private static final int BURST_EVENTS = 200_000;
  private static final Duration ROUND = Duration.ofSeconds(40);

  /** This is one person's pace, so that the reads are not the load. */
  private static final Duration READ_PAUSE = Duration.ofMillis(100);

  void run() throws IOException, InterruptedException {
    try (var server = new MeasuredServer(stores)) {
      Project project = server.newProject();
      RankingDataSet.LARGE.posts().forEachRemaining(body -> project.post(body).await());
      server.flush();
      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      int rate = (int) (topRate(server) / 2);

      DataSetLoader.awaitRest(server.database(), server.elasticsearch());
      // The events are dated from about when they will be sent, after the two idle rounds.
      var traffic =
          new ErrorTraffic(
              Instant.now().plus(ROUND.multipliedBy(2)), Duration.ofSeconds(1).dividedBy(rate));
      int events = rate * (int) ROUND.toSeconds();
      try (var bodies =
          new PreparedBodies(stores.folder().resolve("steady"), events, traffic::line)) {
        timeReads(project); // The first round only warms up.
        Timing idle = timeReads(project);
        Runnable post =
            () -> Future.all(project.postSteadily(bodies::read, 0, events, rate)).await();
        var posting = CompletableFuture.runAsync(post);
        Timing ingesting = timeReads(project);
        posting.join();
        report.line(
            "%nPosted %,d events a second, half the top rate, which left %,.0f in the journal.",
            rate, server.metric("stackroll_journal_depth"));
        report.timings(
            "A ranked page over HTTP", ImmutableMap.of("Idle", idle, "Ingesting", ingesting));
        report.targets();
        report.atMost("p95 while ingesting, over idle", ingesting.p95() / idle.p95(), 3);
      }
    }
  }

  /** Times a burst from its first post to the end of a flush, in a project of its own. */
  private double topRate(MeasuredServer server) throws IOException {
    Project project = server.newProject();
    var traffic = new ErrorTraffic();
    try (var bodies =
        new PreparedBodies(
            stores.folder().resolve("burst"), WARM_UP_EVENTS + BURST_EVENTS, traffic::line)) {
      project.postAll(bodies, 0, WARM_UP_EVENTS, LoadShape.BURST);
      server.flush();
      long start = System.nanoTime();
      project.postAll(bodies, WARM_UP_EVENTS, bodies.size(), LoadShape.BURST);
      server.flush();
      return BURST_EVENTS / Timing.secondsSince(start);
    }
  }

  private static Timing timeReads(Project project) throws InterruptedException {
    List<Double> millis = new ArrayList<>();
    for (long end = System.nanoTime() + ROUND.toNanos(); System.nanoTime() < end; ) {
      long start = System.nanoTime();
      project.get("/stack-rollups?limit=25&time=90d");
      millis.add(Timing.secondsSince(start) * 1_000);
      Thread.sleep(READ_PAUSE.toMillis());
    }
    return Timing.of(millis);
  }
}
