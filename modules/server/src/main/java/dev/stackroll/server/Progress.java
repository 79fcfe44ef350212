package dev.stackroll.server;

import java.io.PrintWriter;
import java.util.Locale;

/** A progress bar. In a log, where a line cannot be redrawn, it is shown at each tenth. */
public final class Progress {
  private static final int WIDTH = 30;
  private static final int STEPS_IN_A_LOG = 10;

  private final PrintWriter out;
  private final long total;
  private final String unit;

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to ask.
  private final boolean redraws = System.console() != null;

  private long shownStep;

  Progress(PrintWriter out, long total) {
    this(out, total, "rows");
  }

  public Progress(PrintWriter out, long total, String unit) {
    this.unit = unit;
    this.out = out;
    this.total = Math.max(1, total);
  }

  public void show(long done) {
    long step = done * STEPS_IN_A_LOG / total;
    if (redraws || step > shownStep) {
      shownStep = step;
      int filled = (int) Math.min(WIDTH, done * WIDTH / total);
      out.printf(
          Locale.ROOT,
          "%s[%s%s] %3d%% %d of %d %s%s",
          redraws ? "\r" : "",
          "#".repeat(filled),
          " ".repeat(WIDTH - filled),
          done * 100 / total,
          done,
          total,
          unit,
          redraws ? "" : "\n");
      out.flush();
    }
  }

  public void end() {
    if (redraws) {
      out.println();
    }
  }
}
