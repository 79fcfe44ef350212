package dev.stackroll.bench.ingest;

import com.google.common.math.Quantiles;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadResult;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Posts one event per request for a fixed time, with shared commits and then with one each. */
record SinglePostsPart(BenchStores stores, BenchmarkReport report, int events) {
  private static final LoadShape POSTS = new LoadShape(1, 64);

  /** Batches bring the compilers of both JVMs through most of the path much sooner. */
  private static final LoadShape WARM_UP_POSTS = new LoadShape(100, 4);

  private static final int WARM_UP_EVENTS = 80_000;
  private static final Duration WARM_UP = Duration.ofSeconds(45);
  private static final Duration MEASURED = Duration.ofSeconds(20);
  private static final String TRANSACTION_ID = "SELECT pg_current_xact_id()::text::bigint";

  void run() throws IOException {
    var traffic = new ErrorTraffic();
    try (var bodies =
        new PreparedBodies(stores.folder().resolve("events"), events, traffic::line)) {
      report.line(
          "%nOne event a request on %d connections, %d workers and writers, for up to %d s",
          POSTS.connections(), MeasuredServer.WORKERS, MEASURED.toSeconds());
      // The baseline comes second, so it has the warmer stores.
      double grouped = measureRate("Stackroll", Commits.GROUPED, traffic, bodies);
      double alone = measureRate("One commit per event", Commits.ONE_PER_EVENT, traffic, bodies);
      report.targets();
      report.atLeast("Single events, times one commit per event", grouped / alone, 2);
    }
  }

  private double measureRate(
      String name, Commits commits, ErrorTraffic traffic, PreparedBodies bodies)
      throws IOException {
    try (var server = new MeasuredServer(stores, commits, Map.of())) {
      Project project = server.newProject();
      int batched = Math.min(WARM_UP_EVENTS, events / 10);
      project.postAll(bodies, 0, batched, WARM_UP_POSTS);
      int warmed = postSingly(server, project, bodies, batched, events / 2, WARM_UP).end();
      server.flush();

      double transactionsBefore = server.queryNumber(TRANSACTION_ID);
      var cpu = new CpuShares(stores, server);
      LoadResult run = postSingly(server, project, bodies, warmed, events, MEASURED);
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
          (server.queryNumber(TRANSACTION_ID) - transactionsBefore) / sent,
          server.metric("stackroll_journal_depth"));
      server.flush();
      report.line("%s", StackTotalsCheck.checkAll(server, project, traffic.totals(run.end())));
      server.jvm().stopAndReportHeap(report);
      return sent / run.seconds();
    }
  }

  private static LoadResult postSingly(
      MeasuredServer server,
      Project project,
      PreparedBodies bodies,
      int from,
      int to,
      Duration limit) {
    long start = System.nanoTime();
    BooleanSupplier timeIsUp = () -> System.nanoTime() - start > limit.toNanos();
    return server.connections().load(bodies, from, to, POSTS, timeIsUp, project::post);
  }
}
