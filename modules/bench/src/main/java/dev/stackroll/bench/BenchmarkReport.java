package dev.stackroll.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.bench.InterleavedTiming.Timing;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Prints results as Markdown while they come, and remembers whether every target was met. */
public final class BenchmarkReport {
  private final PrintWriter out;
  private final BarChart chart = new BarChart();
  private final List<String> failed = new CopyOnWriteArrayList<>();
  private int missedTargets;

  BenchmarkReport(PrintWriter out) {
    this.out = out;
  }

  @FormatMethod
  public void line(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }

  /** Notes a failure after which the other measurements are still worth having. */
  public void failure(String what, Throwable cause) {
    failed.add(what);
    line("FAILED: %s: %s", what, cause);
  }

  public void requireNoFailure() {
    checkState(failed.isEmpty(), "These failed: %s", failed);
  }

  /** Starts a table. Its rows are {@link #line}s. */
  public void table(String... headings) {
    line("%n| %s |%n|%s", String.join(" | ", headings), "---|".repeat(headings.length));
  }

  public void timings(String heading, Map<String, Timing> timings) {
    chart.add(heading, timings);
    table(heading, "Median ms", "p95 ms");
    timings.forEach(
        (name, timing) -> line("| %s | %.1f | %.1f |", name, timing.median(), timing.p95()));
  }

  /** Starts a table whose rows are {@link #atLeast} and {@link #atMost}. */
  public void targets() {
    table("Measure", "Result", "Target", "");
  }

  public void atLeast(String measure, double result, double target) {
    target(measure, result, "at least", target, result >= target);
  }

  public void atMost(String measure, double result, double target) {
    target(measure, result, "at most", target, result <= target);
  }

  private void target(String measure, double result, String bound, double target, boolean met) {
    missedTargets += met ? 0 : 1;
    line("| %s | %.2f | %s %.2f | %s |", measure, result, bound, target, met ? "met" : "MISSED");
  }

  String chartSvg() {
    return chart.svg();
  }

  int missedTargets() {
    return missedTargets;
  }
}
