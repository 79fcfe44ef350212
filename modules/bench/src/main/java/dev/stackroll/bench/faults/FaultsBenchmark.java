package dev.stackroll.bench.faults;

import com.google.common.base.Stopwatch;
import dev.stackroll.bench.Benchmark;
import dev.stackroll.bench.BenchmarkReport;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A hundred faults under load. Nothing may be lost, and nothing doubled. */
public final class FaultsBenchmark implements Benchmark {
  private static final int DIFFERENCES_SHOWN = 20;

  @Override
  public String name() {
    return "faults";
  }

  @Override
  public List<String> parts() {
    return List.of("hundred");
  }

  @Override
  public void run(String part, BenchmarkReport report) throws Exception {
    long seed = FaultRun.seed();
    Stopwatch running = Stopwatch.createStarted();
    FaultRun.Result result = FaultRun.run(seed, FaultRunSize.LONG);
    report.line(
        "%nSeed %d: %d faults and %,d acknowledged events in %d s",
        seed, result.faults().size(), result.acknowledged(), running.elapsed().toSeconds());
    reportFaults(result, report);
    reportAudit(result.audit(), report);
  }

  private static void reportFaults(FaultRun.Result result, BenchmarkReport report) {
    report.table("Fault", "Times", "Longest wait for a flush after it");
    for (FaultKind fault : FaultKind.values()) {
      String longest =
          result.recoveries().stream()
              .filter(recovery -> recovery.fault() == fault)
              .map(recovery -> recovery.took().toMillis())
              .max(Long::compare)
              .map(millis -> String.format(Locale.ROOT, "%.1f s", millis / 1000.0))
              .orElse("Not measured");
      report.line(
          "| %s | %d | %s |",
          fault.description(), Collections.frequency(result.faults(), fault), longest);
    }
  }

  static void reportAudit(LedgerAudit audit, BenchmarkReport report) {
    report.table("Figures", "Compared", "Their sum", "Lost", "Doubled", "Wrong dates");
    for (FigureName.Kind kind : FigureName.Kind.values()) {
      LedgerAudit some = audit.only(kind);
      report.line(
          "| %s | %,d | %,d | %d | %d | %d |",
          kind.description(),
          some.lines().size(),
          some.expected(),
          some.lost(),
          some.doubled(),
          some.misdated());
    }
    audit.differences().stream()
        .limit(DIFFERENCES_SHOWN)
        .forEach(line -> report.line("%n%s", line));
    report.targets();
    report.atMost("Lost", (double) audit.lost(), 0);
    report.atMost("Doubled", (double) audit.doubled(), 0);
    report.atMost("Wrong dates", (double) audit.misdated(), 0);
  }
}
