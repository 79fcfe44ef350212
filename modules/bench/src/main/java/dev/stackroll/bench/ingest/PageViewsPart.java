package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.ingest.session.SessionPlacement;
import dev.stackroll.ingest.session.SessionSnapshot;
import dev.stackroll.ingest.session.Sessionizer;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.protocol.tracking.VisitorPlace;
import dev.stackroll.search.client.BulkItem;
import dev.stackroll.search.documents.EventIndex;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A burst of anonymous page views, with the default definitions and then with four rollup indexes.
 */
record PageViewsPart(BenchStores rig, BenchmarkReport report, int events) {
  private static final KeepAliveConnections.Shape POSTS = new KeepAliveConnections.Shape(1_000, 8);
  private static final int WARM_UP = 150_000;
  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);
  private static final TrackingOptions OPTIONS =
      TrackingOptions.SECTION.read().apply(Json.object());
  private static final AnalyticsRules RULES = AnalyticsRules.initial(ZoneOffset.UTC);
  private static final Map<String, String> INDEXES =
      Map.of("source", "country", "country", "device", "channel", "entry_page", "page", "device");

  void run() throws IOException {
    var traffic = new PageViewTraffic(events);
    try (var server = new MeasuredServer(rig, ServerMain.Commits.GROUPED);
        var bodies = new PreparedBodies(rig.folder().resolve("events"), events, traffic::line)) {
      double bare =
          BareBulk.bestRate(
              rig,
              server.elasticsearch(),
              server.elasticsearch().names().hits(),
              bodies,
              PageViewsPart::document,
              report);
      post(server, server.newProject(), bodies, Math.min(events, WARM_UP));
      double plain = rate("the default definitions", server, server.newProject(), bodies);
      MeasuredServer.Project indexed = server.newProject();
      INDEXES.forEach((dimension, groupBy) -> server.addIndex(indexed, dimension, groupBy));
      double withIndexes = rate("four rollup indexes", server, indexed, bodies);
      server.stopAndReportHeap(report);
      report.targets();
      report.atLeast("Page views searchable and rolled up, times bare bulk", plain / bare, 0.45);
      report.atLeast("With four rollup indexes, times that", withIndexes / plain, 0.7);
    }
  }

  private double rate(
      String rules, MeasuredServer server, MeasuredServer.Project project, PreparedBodies bodies) {
    var cpu = new CpuShares(rig, server);
    long start = System.nanoTime();
    post(server, project, bodies, events);
    double rate = events / KeepAliveConnections.secondsSince(start);
    report.line("%nWith %s: %,.0f a second searchable and rolled up.", rules, rate);
    cpu.report(events, report);
    JsonNode totals =
        server
            .get("/api/v2/projects/" + project.id() + "/analytics/summary?source=rollups")
            .required("totals");
    checkState(totals.required("pageviews").asLong() == events, "The API counts %s", totals);
    return rate;
  }

  private static void post(
      MeasuredServer server, MeasuredServer.Project project, PreparedBodies bodies, int count) {
    server.line().load(bodies, 0, count, POSTS, () -> false, body -> server.track(project, body));
    server.flush();
  }

  /** As the first view of a visit. */
  private static BulkItem document(String id, Submission event, EventIndex index) {
    List<TrackedEvent> read = new ArrayList<>();
    new TrackFormat(new HitDeriver(OPTIONS, VisitorPlace.Locator.NONE))
        .read(
            event,
            READER,
            new PostFormat.EventSink() {
              @Override
              public void acceptStacked(StackedEvent stacked, int position) {
                throw new IllegalStateException("A page view has no stack");
              }

              @Override
              public void acceptTracked(TrackedEvent tracked, int position) {
                read.add(tracked);
              }
            });
    Hit hit = read.get(0).hit();
    var key =
        new SessionSnapshot.Key(
            0, 1, Hashing.murmur3_128().hashInt(read.get(0).visitor().hashCode()).asLong());
    SessionPlacement placement =
        new Sessionizer(Map.of(key, SessionSnapshot.empty()))
            .placeTracked(
                new Sessionizer.Arrival(key, 0, event.arrival(), RULES), hit, key.visitor());
    return index.prepare(
        new SessionizedHit(
            id,
            1,
            event.arrival(),
            1,
            placement.visitor(),
            placement.stamped(hit),
            placement.step()),
        null);
  }
}
