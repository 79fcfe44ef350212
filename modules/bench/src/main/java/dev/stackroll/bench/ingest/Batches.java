package dev.stackroll.bench.ingest;

import dev.stackroll.bench.Report;
import dev.stackroll.bench.ingest.Line.Shape;
import dev.stackroll.bench.ingest.ServerMain.Commits;
import dev.stackroll.bench.ingest.ServerProcess.Project;
import dev.stackroll.model.Ids;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.BodyLimits;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Submission;
import dev.stackroll.search.BulkItem;
import dev.stackroll.search.EventIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One burst of large posts, timed to its last acknowledgement and to the end of a flush. */
record Batches(Rig rig, Report report, int events) {
  private static final Shape POSTS = new Shape(1_000, 8);
  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);
  private static final int WARM_UP = 120_000;

  void run() throws IOException {
    var traffic = new Traffic();
    try (var server = new ServerProcess(rig, Commits.GROUPED);
        var spool = new Spool(rig.folder().resolve("events"), events, traffic::line)) {
      double bare =
          BareBulk.bestRate(
              rig,
              server.elasticsearch(),
              server.elasticsearch().names().events(),
              spool,
              Batches::document,
              report);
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
      report.atLeast("Searchable and rolled up, times bare bulk", searchable / bare, 0.6);
      report.atLeast("Acknowledged in a burst, times bare bulk", acknowledged / bare, 1);
    }
  }

  private static BulkItem document(String id, Submission event, EventIndex index) {
    List<StackedEvent> read = new ArrayList<>();
    READER.read(event, (stacked, position) -> read.add(stacked));
    String stack = Ids.stack(1, read.get(0).signature().hash(), 0);
    var stored = new StoredEvent(id, 1, stack, event.arrival(), false, read.get(0).event());
    return index.prepare(
        new CountedHit(id, 1, event.arrival(), 1, 0, Hit.of(stored), null), stored);
  }

  private static Line.Run post(ServerProcess server, Project project, Spool spool, int count) {
    return server
        .line()
        .load(spool, 0, count, POSTS, () -> false, body -> server.post(project, body));
  }
}
