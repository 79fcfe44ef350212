package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ingest.MeasuredServer.Project;
import dev.stackroll.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures what many projects cost when each has a long history of very few events. */
record SmallProjectsPart(BenchStores stores, BenchmarkReport report) {
  private static final int PROJECTS = 300;
  private static final int MONTHS = 24;

  private static final String OF_TABLES =
      "SELECT %s FROM pg_class WHERE relnamespace = current_schema::regnamespace AND relkind IN ('r', 'p')";

  void run() throws IOException {
    var noTimedFlush = Map.of("STACKROLL_INGESTION_FLUSH_INTERVAL", "60m");
    try (var server = new MeasuredServer(stores, ServerMain.Commits.GROUPED, noTimedFlush)) {
      List<Project> projects = Stream.generate(server::newProject).limit(PROJECTS).toList();
      var traffic = new PageViewTraffic(PROJECTS * MONTHS);
      long start = System.nanoTime();
      for (int project = 0; project < PROJECTS; project++) {
        projects.get(project).track(oneViewEachMonth(traffic, project * MONTHS)).await();
      }
      long posted = System.nanoTime();
      server.flush();
      long flushed = System.nanoTime();
      report.line(
          "%n%,d events of %d projects were posted in %.1f s. The schema has %.0f tables.",
          PROJECTS * MONTHS,
          PROJECTS,
          seconds(posted - start),
          server.queryNumber(OF_TABLES.formatted("count(*)")));
      double bytes = server.queryNumber(OF_TABLES.formatted("sum(pg_total_relation_size(oid))"));
      report.line(
          "Blocks of rollup rows: %,.0f, in %.1f MB and an index of %.1f MB.",
          server.queryNumber("SELECT count(*) FROM hit_blocks"),
          server.queryNumber("SELECT pg_table_size('hit_blocks')") / 1e6,
          server.queryNumber("SELECT pg_indexes_size('hit_blocks')") / 1e6);
      report.targets();
      report.atMost("Megabytes in PostgreSQL", bytes / 1e6, 30);
      report.atMost("Seconds for the flush", seconds(flushed - posted), 5);
    }
  }

  private static byte[] oneViewEachMonth(PageViewTraffic traffic, int firstView) {
    OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
    var lines = new ByteArrayOutputStream();
    for (int month = 0; month < MONTHS; month++) {
      String date = now.minusMonths(MONTHS - 1 - month).toInstant().toString();
      lines.writeBytes(
          Json.bytes(Json.read(traffic.line(firstView + month)).withObject("").put("date", date)));
      lines.write('\n');
    }
    return lines.toByteArray();
  }

  private static double seconds(long nanos) {
    return Duration.ofNanos(nanos).toMillis() / 1e3;
  }
}
