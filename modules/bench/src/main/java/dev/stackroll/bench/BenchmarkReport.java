package dev.stackroll.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** Prints results as Markdown while they come, and remembers whether every target was met. */
public final class BenchmarkReport {
  private final PrintWriter out;
  private final BarChart chart = new BarChart();
  private int missed;

  BenchmarkReport(PrintWriter out) {
    this.out = out;
  }

  @FormatMethod
  public void line(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }

  /** Starts a table. Its rows are {@link #line}s. */
  public void table(String... headings) {
    line(
        "%n| %s |%n|%s",
        String.join(" | ", headings),
        String.join("", Collections.nCopies(headings.length, "---|")));
  }

  public void timings(String heading, Map<String, InterleavedTiming.Timing> timings) {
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

  private void target(String measure, double result, String side, double target, boolean met) {
    missed += met ? 0 : 1;
    line("| %s | %.2f | %s %.2f | %s |", measure, result, side, target, met ? "met" : "MISSED");
  }

  String chart() {
    return chart.svg();
  }

  int missed() {
    return missed;
  }
}
