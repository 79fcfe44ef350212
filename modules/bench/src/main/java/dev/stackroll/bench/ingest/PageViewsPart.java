package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.InterleavedTiming.Timing;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.documents.EventIndex;
import java.io.IOException;
import java.util.Map;

/** Times a burst of anonymous page views, with the default rollups and with four more indexes. */
record PageViewsPart(BenchStores stores, BenchmarkReport report, int events) {
  private static final int WARM_UP_EVENTS = 150_000;

  /** Each of these dimensions is indexed by itself, and grouped by the other. */
  static final Map<String, String> INDEXES =
      Map.of("source", "country", "country", "device", "channel", "entry_page", "page", "device");

  void run() throws IOException {
    var traffic = new PageViewTraffic(events);
    try (var server = new MeasuredServer(stores);
        var bodies = new PreparedBodies(stores.folder().resolve("events"), events, traffic::line)) {
      Elasticsearch elasticsearch = server.elasticsearch();
      String alias = elasticsearch.names().hits();
      double bare =
          BareBulk.bestRate(stores, elasticsearch, alias, bodies, PageViewsPart::document, report);
      trackAndFlush(server, server.newProject(), bodies, Math.min(events, WARM_UP_EVENTS));
      double plain = measureRate("the default definitions", server, server.newProject(), bodies);
      Project indexed = server.newProject();
      INDEXES.forEach(indexed::addIndex);
      double withIndexes = measureRate("four rollup indexes", server, indexed, bodies);
      server.jvm().stopAndReportHeap(report);
      report.targets();
      report.atLeast("Page views searchable and rolled up, times bare bulk", plain / bare, 0.6);
      report.atLeast("With four rollup indexes, times that", withIndexes / plain, 0.7);
    }
  }

  private double measureRate(
      String rules, MeasuredServer server, Project project, PreparedBodies bodies) {
    var cpu = new CpuShares(stores, server);
    long start = System.nanoTime();
    trackAndFlush(server, project, bodies, events);
    double rate = events / Timing.secondsSince(start);
    report.line("%nWith %s: %,.0f a second searchable and rolled up.", rules, rate);
    cpu.report(events, report);
    JsonNode totals = project.get("/analytics/summary?source=rollups").required("totals");
    checkState(totals.required("pageviews").asLong() == events, "The API counts %s", totals);
    return rate;
  }

  private static void trackAndFlush(
      MeasuredServer server, Project project, PreparedBodies bodies, int count) {
    server.connections().load(bodies, 0, count, LoadShape.BURST, () -> false, project::track);
    server.flush();
  }

  /** Makes the document as if the view opened its session. */
  private static BulkItem document(String id, Submission event, EventIndex index) {
    return index.prepare(new PageViewDecoder().decode(id, event), null);
  }
}
