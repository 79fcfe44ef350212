package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.stackroll.bench.Report;
import dev.stackroll.ingest.session.Placement;
import dev.stackroll.ingest.session.Snapshot;
import dev.stackroll.ingest.session.Visits;
import dev.stackroll.model.Json;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.protocol.BodyLimits;
import dev.stackroll.protocol.EventReader;
import dev.stackroll.protocol.Format;
import dev.stackroll.protocol.Submission;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.tracking.Place;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.Tracker;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.search.BulkItem;
import dev.stackroll.search.EventIndex;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A burst of anonymous page views, with the default definitions and then with four rollup indexes.
 */
record Pageviews(Rig rig, Report report, int events) {
  private static final Line.Shape POSTS = new Line.Shape(1_000, 8);
  private static final int WARM_UP = 150_000;
  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);
  private static final TrackingOptions OPTIONS =
      TrackingOptions.SECTION.read().apply(Json.object());
  private static final Rules RULES = Rules.initial(ZoneOffset.UTC);
  private static final Map<String, String> INDEXES =
      Map.of("source", "country", "country", "device", "channel", "entry_page", "page", "device");

  void run() throws IOException {
    var traffic = new ViewTraffic(events);
    try (var server = new ServerProcess(rig, ServerMain.Commits.GROUPED);
        var spool = new Spool(rig.folder().resolve("events"), events, traffic::line)) {
      double bare =
          BareBulk.bestRate(
              rig,
              server.elasticsearch(),
              server.elasticsearch().names().hits(),
              spool,
              Pageviews::document,
              report);
      post(server, server.newProject(), spool, Math.min(events, WARM_UP));
      double plain = rate("the default definitions", server, server.newProject(), spool);
      ServerProcess.Project indexed = server.newProject();
      INDEXES.forEach((dimension, groupBy) -> server.addIndex(indexed, dimension, groupBy));
      double withIndexes = rate("four rollup indexes", server, indexed, spool);
      server.stopAndReportHeap(report);
      report.targets();
      report.atLeast("Page views searchable and rolled up, times bare bulk", plain / bare, 0.45);
      report.atLeast("With four rollup indexes, times that", withIndexes / plain, 0.7);
    }
  }

  private double rate(
      String rules, ServerProcess server, ServerProcess.Project project, Spool spool) {
    var cpu = new CpuShares(rig, server);
    long start = System.nanoTime();
    post(server, project, spool, events);
    double rate = events / Line.secondsSince(start);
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
      ServerProcess server, ServerProcess.Project project, Spool spool, int count) {
    server.line().load(spool, 0, count, POSTS, () -> false, body -> server.track(project, body));
    server.flush();
  }

  /** As the first view of a visit. */
  private static BulkItem document(String id, Submission event, EventIndex index) {
    List<TrackedEvent> read = new ArrayList<>();
    new TrackFormat(new Tracker(OPTIONS, Place.Locator.NONE))
        .read(
            event,
            READER,
            new Format.Sink() {
              @Override
              public void stacked(StackedEvent stacked, int position) {
                throw new IllegalStateException("A page view has no stack");
              }

              @Override
              public void tracked(TrackedEvent tracked, int position) {
                read.add(tracked);
              }
            });
    Hit hit = read.get(0).hit();
    var key =
        new Snapshot.Key(
            0, 1, Hashing.murmur3_128().hashInt(read.get(0).who().hashCode()).asLong());
    Placement placement =
        new Visits(Map.of(key, Snapshot.empty()))
            .track(new Visits.Arrival(key, 0, event.arrival(), RULES), hit, key.visitor());
    return index.prepare(
        new CountedHit(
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
