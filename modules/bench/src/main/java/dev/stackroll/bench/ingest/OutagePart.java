package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Steady traffic while Elasticsearch is stopped, and then the catch-up, with no server restart. */
record OutagePart(BenchStores rig, BenchmarkReport report, double scale) {
  private static final Duration LENGTH = Duration.ofMinutes(10);
  private static final Duration MAX_CATCH_UP = Duration.ofMinutes(30);
  private static final int EVENTS_A_SECOND = 2_000;
  private static final int EVENTS_A_POST = 100;

  /** These are sent first, so that the node goes down with work in hand. */
  private static final int EVENTS_BEFORE = 10_000;

  void run() throws IOException, InterruptedException {
    var traffic = new ErrorTraffic();
    int during = EVENTS_A_SECOND * (int) (LENGTH.toSeconds() * scale);
    try (var server = new MeasuredServer(rig, Commits.GROUPED)) {
      Project project = server.newProject();
      postSteadily(server, project, traffic, 0, EVENTS_BEFORE);
      rig.stopElasticsearch();
      long stopped = System.nanoTime();
      long refused = postSteadily(server, project, traffic, EVENTS_BEFORE, EVENTS_BEFORE + during);
      report.line(
          "%nWith Elasticsearch stopped: %,d events posted in %.0f s, and %d posts refused."
              + " The journal holds %,.0f events in %,.0f MiB.",
          during,
          KeepAliveConnections.secondsSince(stopped),
          refused,
          server.metric("stackroll_journal_depth"),
          server.metric("stackroll_journal_bytes") / (1 << 20));

      rig.elasticsearch();
      long back = System.nanoTime();
      while (server.metric("stackroll_journal_depth") > 0
          && KeepAliveConnections.secondsSince(back) < MAX_CATCH_UP.toSeconds()) {
        TimeUnit.SECONDS.sleep(1);
      }
      server.flush();
      report.line("Caught up %.0f s after it was back.", KeepAliveConnections.secondsSince(back));
      long[] sent = traffic.totals(EVENTS_BEFORE + during);
      report.line("%s", StackTotalsCheck.checkAll(server, project.id(), sent));
      server.stopAndReportHeap(report);
      report.targets();
      report.atMost("Posts refused during the outage", (double) refused, 0);
    }
  }

  /** Keeps to the pace whatever the answers do, and gives the number of posts that failed. */
  private static long postSteadily(
      MeasuredServer server, Project project, ErrorTraffic traffic, int from, int to)
      throws InterruptedException {
    List<Future<Boolean>> refusals = new ArrayList<>();
    long start = System.nanoTime();
    for (int first = from; first < to; first += EVENTS_A_POST) {
      long due = start + TimeUnit.SECONDS.toNanos(first - from) / EVENTS_A_SECOND;
      TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
      byte[] body = traffic.lines(first, first + EVENTS_A_POST);
      refusals.add(server.post(project, body).map(false).otherwise(true));
    }
    return refusals.stream().filter(refused -> refused.await()).count();
  }
}
