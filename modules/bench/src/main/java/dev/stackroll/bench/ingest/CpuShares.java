package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;

/** The CPU time that each process has used since this record was made. */
record CpuShares(CpuClock server, CpuClock postgres, CpuClock elasticsearch, CpuClock sender) {
  CpuShares(BenchStores stores, MeasuredServer server) {
    this(
        server.jvm().cpuClock(),
        CpuClock.of(stores.postgres().process()),
        CpuClock.of(stores.elasticsearch().process()),
        CpuClock.ofThisProcess());
  }

  void report(int events, BenchmarkReport report) {
    report.line(
        "CPU microseconds an event: server %.0f, PostgreSQL %.0f, Elasticsearch %.0f, sender %.0f.",
        server.microsPerEvent(events),
        postgres.microsPerEvent(events),
        elasticsearch.microsPerEvent(events),
        sender.microsPerEvent(events));
  }
}
