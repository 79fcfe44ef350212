package dev.stackroll.bench.ingest;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.DocStats;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.IndexFigures;
import dev.stackroll.bench.ingest.KeepAliveConnections.LoadShape;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.search.client.CallOptions;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Measures what an event costs each store, in counts that other work on the machine does not
 * change. A rate is simulated by the number of events between two flushes, which is all that the
 * rollups see of it.
 */
record StoreCostsPart(BenchStores stores, BenchmarkReport report) {
  private static final int SECONDS_PER_FLUSH = 2;
  private static final int WARM_UP_EVENTS = 40_000;
  private static final String WAL_BYTES = "SELECT pg_current_wal_lsn() - '0/0'";

  /** This leaves out the journal, whose space is used again. */
  private static final String TABLE_BYTES =
      """
      SELECT sum(pg_total_relation_size(oid)) FROM pg_class
      WHERE relnamespace = current_schema::regnamespace AND relkind = 'r' AND relname <> 'journal'
      """;

  /** Events a second, and the flushes that are measured at that rate. */
  private record Pace(int rate, int flushes) {
    int eventsPerFlush() {
      return rate * SECONDS_PER_FLUSH;
    }

    int events() {
      return eventsPerFlush() * flushes;
    }
  }

  private static final List<Pace> PACES =
      List.of(new Pace(10_000, 3), new Pace(1_000, 15), new Pace(100, 50));
  private static final int EVENTS = WARM_UP_EVENTS + PACES.stream().mapToInt(Pace::events).sum();

  void run() throws IOException {
    var noTimedFlush = Map.of("STACKROLL_INGESTION_FLUSH_INTERVAL", "60m");
    try (var server = new MeasuredServer(stores, ServerMain.Commits.GROUPED, noTimedFlush)) {
      IndexNames names = server.elasticsearch().names();
      Project errors = server.newProject();
      measure("Errors", server, new ErrorTraffic()::line, errors::post, names.events());
      Project views = server.newProject();
      measure("Page views", server, new PageViewTraffic(EVENTS)::line, views::track, names.hits());
      report.line(
          "%nA stack takes %,.0f bytes in the lookup index, and %,.0f in PostgreSQL's table of"
              + " stacks.",
          bytesPerDocument(server, names.stacks()),
          server.queryNumber("SELECT pg_total_relation_size('stacks') / count(*) FROM stacks"));
    }
  }

  private void measure(
      String kind,
      MeasuredServer server,
      IntFunction<byte[]> traffic,
      Function<byte[], Future<?>> send,
      String index)
      throws IOException {
    report.table(
        kind + " a second",
        "Server µs",
        "PostgreSQL µs",
        "Elasticsearch µs",
        "WAL bytes",
        "Row writes",
        "Lookup writes");
    double tablesBefore = server.queryNumber(TABLE_BYTES);
    try (var bodies = new PreparedBodies(stores.folder().resolve("events"), EVENTS, traffic)) {
      sendAtPace(server, bodies, 0, new Pace(WARM_UP_EVENTS / 20, 10), send);
      int next = WARM_UP_EVENTS;
      for (Pace pace : PACES) {
        int events = pace.events();
        double wal = server.queryNumber(WAL_BYTES);
        double rows = server.metric("stackroll_rollup_row_writes_total");
        double copies = server.metric("stackroll_lookup_writes_total");
        var cpu = new CpuShares(stores, server);
        sendAtPace(server, bodies, next, pace, send);
        report.line(
            "| %,d | %,.0f | %,.0f | %,.0f | %,.0f | %.2f | %.2f |",
            pace.rate(),
            cpu.server().microsPerEvent(events),
            cpu.postgres().microsPerEvent(events),
            cpu.elasticsearch().microsPerEvent(events),
            (server.queryNumber(WAL_BYTES) - wal) / events,
            (server.metric("stackroll_rollup_row_writes_total") - rows) / events,
            (server.metric("stackroll_lookup_writes_total") - copies) / events);
        next += events;
      }
    }
    report.line(
        "%nOver %,d, each keeps %,.0f bytes in Elasticsearch and %,.0f in PostgreSQL.",
        EVENTS,
        bytesPerDocument(server, index),
        (server.queryNumber(TABLE_BYTES) - tablesBefore) / EVENTS);
  }

  /** Sends twenty posts per flush, one after another, so that each has a commit of its own. */
  private static void sendAtPace(
      MeasuredServer server,
      PreparedBodies bodies,
      int first,
      Pace pace,
      Function<byte[], Future<?>> send) {
    var posts = new LoadShape(pace.eventsPerFlush() / 20, 1);
    for (int from = first; from < first + pace.events(); from += pace.eventsPerFlush()) {
      server
          .connections()
          .load(bodies, from, from + pace.eventsPerFlush(), posts, () -> false, send);
      server.flush();
    }
  }

  /** Merges the index first, since until then its size depends on which segments are left. */
  private static double bytesPerDocument(MeasuredServer server, String index) {
    Elasticsearch elasticsearch = server.elasticsearch();
    elasticsearch
        .call(
            CallOptions.within(Duration.ofMinutes(10)),
            client -> client.indices().forcemerge(merge -> merge.index(index).maxNumSegments(1L)))
        .await();
    elasticsearch.refresh(index).await();
    DocStats documents =
        requireNonNull(IndexFigures.ofPrimaries(elasticsearch, index, "docs").docs());
    return (double) documents.totalSizeInBytes() / documents.count();
  }
}
