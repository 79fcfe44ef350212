package dev.stackroll.bench.ingest;

import com.google.common.math.Quantiles;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.KeepAliveConnections.Shape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** One event a request for a fixed time, with commits shared and then with one for each event. */
record SinglePostsPart(BenchStores rig, BenchmarkReport report, int events) {
  private static final Shape POSTS = new Shape(1, 64);

  /** Batches bring the compilers of both JVMs through most of the path much sooner. */
  private static final Shape WARM_UP_POSTS = new Shape(100, 4);

  private static final int WARM_UP_EVENTS = 80_000;
  private static final Duration WARM_UP = Duration.ofSeconds(45);
  private static final Duration MEASURED = Duration.ofSeconds(20);

  void run() throws IOException {
    var traffic = new ErrorTraffic();
    try (var bodies = new PreparedBodies(rig.folder().resolve("events"), events, traffic::line)) {
      report.line(
          "%nOne event a request on %d connections, %d workers and writers, for up to %d s",
          POSTS.connections(), MeasuredServer.WORKERS, MEASURED.toSeconds());
      // The baseline comes second, so it has the warmer stores.
      double grouped = rate("Stackroll", Commits.GROUPED, traffic, bodies);
      double alone = rate("One commit per event", Commits.ONE_PER_EVENT, traffic, bodies);
      report.targets();
      report.atLeast("Single events, times one commit per event", grouped / alone, 2);
    }
  }

  private double rate(String name, Commits commits, ErrorTraffic traffic, PreparedBodies bodies)
      throws IOException {
    try (var server = new MeasuredServer(rig, commits)) {
      Project project = server.newProject();
      int batched = Math.min(WARM_UP_EVENTS, events / 10);
      server
          .line()
          .load(bodies, 0, batched, WARM_UP_POSTS, () -> false, body -> server.post(project, body));
      int warmed = post(server, project, bodies, batched, events / 2, WARM_UP).end();
      server.flush();

      long transactionsBefore = transactions(server);
      var cpu = new CpuShares(rig, server);
      KeepAliveConnections.Run run = post(server, project, bodies, warmed, events, MEASURED);
      int sent = run.end() - warmed;
      Map<Integer, Double> nanos =
          Quantiles.percentiles().indexes(50, 99).compute(run.latencyNanos().build().toArray());
      report.line(
          "%n%s: %,.0f events a second, median %.1f ms, p99 %.1f ms.",
          name,
          sent / run.seconds(),
          nanos.getOrDefault(50, Double.NaN) / 1e6,
          nanos.getOrDefault(99, Double.NaN) / 1e6);
      cpu.report(sent, report);
      report.line(
          "Writing transactions an event: %.2f. Events left in the journal: %,.0f.",
          (double) (transactions(server) - transactionsBefore) / sent,
          server.metric("stackroll_journal_depth"));
      server.flush();
      report.line("%s", StackTotalsCheck.checkAll(server, project.id(), traffic.totals(run.end())));
      server.stopAndReportHeap(report);
      return sent / run.seconds();
    }
  }

  private static long transactions(MeasuredServer server) {
    String sql = "SELECT pg_current_xact_id()::text::bigint";
    return server.database().query(sql, Tuple.tuple(), row -> row.getLong(0)).await().get(0);
  }

  private static KeepAliveConnections.Run post(
      MeasuredServer server,
      Project project,
      PreparedBodies bodies,
      int from,
      int to,
      Duration limit) {
    long start = System.nanoTime();
    return server
        .line()
        .load(
            bodies,
            from,
            to,
            POSTS,
            () -> System.nanoTime() - start > limit.toNanos(),
            body -> server.post(project, body));
  }
}
