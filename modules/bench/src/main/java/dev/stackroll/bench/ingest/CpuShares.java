package dev.stackroll.bench.ingest;

import dev.stackroll.bench.BenchmarkReport;

/** Where the machine's time goes, from the moment that this is made. */
record CpuShares(CpuClock server, CpuClock postgres, CpuClock elasticsearch, CpuClock sender) {
  CpuShares(BenchStores rig, MeasuredServer server) {
    this(
        server.cpuClock(),
        CpuClock.of(rig.postgres().process()),
        CpuClock.of(rig.elasticsearch().process()),
        CpuClock.ofThisProcess());
  }

  void report(int events, BenchmarkReport report) {
    report.line(
        "CPU microseconds an event: server %.0f, PostgreSQL %.0f, Elasticsearch %.0f, sender %.0f.",
        server.microsEach(events),
        postgres.microsEach(events),
        elasticsearch.microsEach(events),
        sender.microsEach(events));
  }
}
