package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Posts steadily while Elasticsearch is stopped, and times how the same server catches up. */
record OutagePart(BenchStores stores, BenchmarkReport report, double scale) {
  private static final Duration OUTAGE = Duration.ofMinutes(10);
  private static final Duration MAX_CATCH_UP = Duration.ofMinutes(30);
  private static final int EVENTS_PER_SECOND = 2_000;

  /** These are sent first, so that Elasticsearch goes down with work in hand. */
  private static final int EVENTS_BEFORE = 10_000;

  void run() throws IOException, InterruptedException {
    var traffic = new ErrorTraffic();
    int eventsDuring = EVENTS_PER_SECOND * (int) (OUTAGE.toSeconds() * scale);
    try (var server = new MeasuredServer(stores)) {
      Project project = server.newProject();
      countFailures(project.postSteadily(traffic::lines, 0, EVENTS_BEFORE, EVENTS_PER_SECOND));
      stores.stopElasticsearch();
      long stopped = System.nanoTime();
      int total = EVENTS_BEFORE + eventsDuring;
      long refused =
          countFailures(
              project.postSteadily(traffic::lines, EVENTS_BEFORE, total, EVENTS_PER_SECOND));
      report.line(
          "%nWith Elasticsearch stopped: %,d events posted in %.0f s, and %d posts refused."
              + " The journal holds %,.0f events in %,.0f MiB.",
          eventsDuring,
          Timing.secondsSince(stopped),
          refused,
          server.metric("stackroll_journal_depth"),
          server.metric("stackroll_journal_bytes") / (1 << 20));

      stores.elasticsearch();
      long restarted = System.nanoTime();
      while (server.metric("stackroll_journal_depth") > 0
          && Timing.secondsSince(restarted) < MAX_CATCH_UP.toSeconds()) {
        TimeUnit.SECONDS.sleep(1);
      }
      server.flush();
      report.line("Caught up %.0f s after it was back.", Timing.secondsSince(restarted));
      report.line("%s", StackTotalsCheck.checkAll(server, project, traffic.totals(total)));
      server.jvm().stopAndReportHeap(report);
      report.targets();
      report.atMost("Posts refused during the outage", (double) refused, 0);
    }
  }

  /** Waits for all of the answers. */
  private static long countFailures(List<Future<?>> answers) {
    return answers.stream().filter(answer -> answer.map(false).otherwise(true).await()).count();
  }
}
