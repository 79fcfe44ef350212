package dev.stackroll.bench.faults;

import com.google.common.base.Stopwatch;
import dev.stackroll.bench.BenchmarkReport;
import java.util.Collections;
import java.util.Locale;

/** Inflicts a hundred faults under load. Nothing may be lost, and nothing doubled. */
public final class FaultsBenchmark {
  private FaultsBenchmark() {}

  public static void run(BenchmarkReport report) throws Exception {
    long seed = ClientLoad.seed();
    Stopwatch running = Stopwatch.createStarted();
    FaultRun.Result result = FaultRun.run(seed, FaultRun.Size.LONG);
    report.line(
        "%nSeed %d: %d faults and %,d acknowledged events in %d s",
        seed, result.faults().size(), result.acknowledged(), running.elapsed().toSeconds());
    reportFaults(result, report);
    result.audit().report(report);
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
}
