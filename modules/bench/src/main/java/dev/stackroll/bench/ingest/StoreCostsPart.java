package dev.stackroll.bench.ingest;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.DocStats;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.IndexFigures;
import dev.stackroll.search.client.CallOptions;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.client.IndexNames;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * What an event costs each store, in counts that other work on the machine does not change. A rate
 * is played as the number of events between two flushes, which is all that the rollups see of it.
 */
record StoreCostsPart(BenchStores rig, BenchmarkReport report) {
  private static final int SECONDS_A_FLUSH = 2;
  private static final int WARM_UP = 40_000;

  /** Events a second, and the flushes that are measured at that rate. */
  private record Pace(int rate, int flushes) {
    int eventsAFlush() {
      return rate * SECONDS_A_FLUSH;
    }

    int events() {
      return eventsAFlush() * flushes;
    }
  }

  private static final List<Pace> PACES =
      List.of(new Pace(10_000, 3), new Pace(1_000, 15), new Pace(100, 50));
  private static final int EVENTS = WARM_UP + PACES.stream().mapToInt(Pace::events).sum();

  void run() throws IOException {
    try (var server =
        new MeasuredServer(
            rig, ServerMain.Commits.GROUPED, Map.of("STACKROLL_INGESTION_FLUSH_INTERVAL", "60m"))) {
      IndexNames names = server.elasticsearch().names();
      MeasuredServer.Project errors = server.newProject();
      measure(
          "Errors",
          server,
          new ErrorTraffic()::line,
          body -> server.post(errors, body),
          names.events());
      MeasuredServer.Project views = server.newProject();
      measure(
          "Page views",
          server,
          new PageViewTraffic(EVENTS)::line,
          body -> server.track(views, body),
          names.hits());
      report.line(
          "%nA stack takes %,.0f bytes in the lookup index, and %,.0f in PostgreSQL's table of"
              + " stacks.",
          bytesADocument(server, names.stacks()),
          number(server, "SELECT pg_total_relation_size('stacks') / count(*) FROM stacks"));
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
    double tablesBefore = lastingBytes(server);
    try (var bodies = new PreparedBodies(rig.folder().resolve("events"), EVENTS, traffic)) {
      play(server, bodies, 0, new Pace(WARM_UP / 20, 10), send);
      int next = WARM_UP;
      for (Pace pace : PACES) {
        int events = pace.events();
        double wal = walBytes(server);
        double rows = server.metric("stackroll_rollup_row_writes_total");
        double copies = server.metric("stackroll_lookup_writes_total");
        var cpu = new CpuShares(rig, server);
        play(server, bodies, next, pace, send);
        report.line(
            "| %,d | %,.0f | %,.0f | %,.0f | %,.0f | %.2f | %.2f |",
            pace.rate(),
            cpu.server().microsEach(events),
            cpu.postgres().microsEach(events),
            cpu.elasticsearch().microsEach(events),
            (walBytes(server) - wal) / events,
            (server.metric("stackroll_rollup_row_writes_total") - rows) / events,
            (server.metric("stackroll_lookup_writes_total") - copies) / events);
        next += events;
      }
    }
    report.line(
        "%nOver %,d, each keeps %,.0f bytes in Elasticsearch and %,.0f in PostgreSQL.",
        EVENTS, bytesADocument(server, index), (lastingBytes(server) - tablesBefore) / EVENTS);
  }

  /** Twenty posts to a flush, one after another, so that each has a commit of its own. */
  private static void play(
      MeasuredServer server,
      PreparedBodies bodies,
      int first,
      Pace pace,
      Function<byte[], Future<?>> send) {
    var posts = new KeepAliveConnections.Shape(pace.eventsAFlush() / 20, 1);
    for (int from = first; from < first + pace.events(); from += pace.eventsAFlush()) {
      server.line().load(bodies, from, from + pace.eventsAFlush(), posts, () -> false, send);
      server.flush();
    }
  }

  private static double walBytes(MeasuredServer server) {
    return number(server, "SELECT pg_current_wal_lsn() - '0/0'");
  }

  /** Leaves out the journal, whose space is used again. */
  private static double lastingBytes(MeasuredServer server) {
    return number(
        server,
        """
        SELECT sum(pg_total_relation_size(oid)) FROM pg_class
        WHERE relnamespace = current_schema::regnamespace AND relkind = 'r' AND relname <> 'journal'
        """);
  }

  private static double number(MeasuredServer server, String sql) {
    return server.database().query(sql, Tuple.tuple(), row -> row.getDouble(0)).await().get(0);
  }

  /** Merged first, since until then the size depends on which segments happen to be left. */
  private static double bytesADocument(MeasuredServer server, String index) {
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
