package dev.stackroll.bench.ingest;

import dev.stackroll.bench.Report;
import dev.stackroll.bench.ingest.Line.Shape;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.bench.ingest.ServerProcess.Project;
import java.io.IOException;

/** One burst of large posts, timed to its last acknowledgement and to the end of a flush. */
record Batches(Rig rig, Report report, int events) {
  private static final Shape POSTS = new Shape(1_000, 8);
  private static final int SWEEP_SAMPLE = 24_000;
  private static final int WARM_UP = 120_000;

  void run() throws IOException {
    var traffic = new Traffic();
    try (var server = new ServerProcess(rig, Commits.GROUPED);
        var spool = new Spool(rig.folder().resolve("events"), events, traffic::line)) {
      double bare = bareRate(server, spool);
      post(server, server.newProject(), spool, Math.min(events, WARM_UP));
      server.flush();

      Project project = server.newProject();
      var cpu = new CpuShares(rig, server);
      long start = System.nanoTime();
      double acknowledged = events / post(server, project, spool, events).seconds();
      double backlog = server.metric("stackroll_journal_depth");
      server.flush();
      double searchable = events / Line.secondsSince(start);

      report.line(
          "Stackroll, %,d events a post on %d connections, %d workers and writers:"
              + " %,.0f a second acknowledged, leaving %,.0f in the journal;"
              + " %,.0f a second searchable and rolled up.",
          POSTS.batch(),
          POSTS.connections(),
          ServerProcess.WORKERS,
          acknowledged,
          backlog,
          searchable);
      cpu.report(events, report);
      report.line("%s", Totals.checkAll(server, project.id(), traffic.totals(events)));
      server.stopAndReportHeap(report);
      report.targets();
      report.atLeast("Searchable and rolled up, times bare bulk", searchable / bare, 0.45);
      report.atLeast("Acknowledged in a burst, times bare bulk", acknowledged / bare, 1);
    }
  }

  private double bareRate(ServerProcess server, Spool spool) throws IOException {
    try (var bare = new BareBulk(rig, server.elasticsearch(), spool)) {
      report.line(
          "%n%,d events of %,d bytes on average, and %,d as bulk items",
          events, spool.meanBytes(), bare.meanBytes());
      Shape best = bare.bestShape(Math.min(events, SWEEP_SAMPLE), report);
      CpuClock elasticsearchCpu = CpuClock.of(rig.elasticsearch().process());
      double rate = bare.index(events, best);
      report.line(
          "%nBare bulk, %,d documents a request on %d connections: %,.0f a second,"
              + " at %.0f CPU microseconds each in Elasticsearch.",
          best.batch(), best.connections(), rate, elasticsearchCpu.microsEach(events));
      return rate;
    }
  }

  private static Line.Run post(ServerProcess server, Project project, Spool spool, int count) {
    return server
        .line()
        .load(spool, 0, count, POSTS, () -> false, body -> server.post(project, body));
  }
}
