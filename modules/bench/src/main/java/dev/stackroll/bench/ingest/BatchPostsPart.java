package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.model.Ids;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.documents.EventIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Times one burst of large posts, to its last acknowledgement and to the end of a flush. */
record BatchPostsPart(BenchStores stores, BenchmarkReport report, int events) {
  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);
  private static final int WARM_UP_EVENTS = 120_000;

  void run() throws IOException {
    var traffic = new ErrorTraffic();
    try (var server = new MeasuredServer(stores);
        var bodies = new PreparedBodies(stores.folder().resolve("events"), events, traffic::line)) {
      Elasticsearch elasticsearch = server.elasticsearch();
      String alias = elasticsearch.names().events();
      double bare =
          BareBulk.bestRate(stores, elasticsearch, alias, bodies, BatchPostsPart::document, report);
      server.newProject().postAll(bodies, 0, Math.min(events, WARM_UP_EVENTS), LoadShape.BURST);
      server.flush();

      Project project = server.newProject();
      var cpu = new CpuShares(stores, server);
      long start = System.nanoTime();
      double acknowledged = events / project.postAll(bodies, 0, events, LoadShape.BURST).seconds();
      double backlog = server.metric("stackroll_journal_depth");
      server.flush();
      double searchable = events / Timing.secondsSince(start);

      report.line(
          "Stackroll, %,d events a post on %d connections, %d workers and writers:"
              + " %,.0f a second acknowledged, leaving %,.0f in the journal;"
              + " %,.0f a second searchable and rolled up.",
          LoadShape.BURST.batch(),
          LoadShape.BURST.connections(),
          MeasuredServer.WORKERS,
          acknowledged,
          backlog,
          searchable);
      cpu.report(events, report);
      report.line("%s", StackTotalsCheck.checkAll(server, project, traffic.totals(events)));
      server.jvm().stopAndReportHeap(report);
      report.targets();
      report.atLeast("Searchable and rolled up, times bare bulk", searchable / bare, 0.6);
      report.atLeast("Acknowledged in a burst, times bare bulk", acknowledged / bare, 1);
    }
  }

  private static BulkItem document(String id, Submission event, EventIndex index) {
    List<StackedEvent> read = new ArrayList<>();
    READER.read(event, (stacked, position) -> read.add(stacked));
    String stack = Ids.stackId(1, read.get(0).signature().hash(), 0);
    var stored = new StoredEvent(id, 1, stack, event.arrival(), false, read.get(0).event());
    return index.prepare(
        new SessionizedHit(id, 1, event.arrival(), 1, 0, Hit.of(stored), null), stored);
  }
}
