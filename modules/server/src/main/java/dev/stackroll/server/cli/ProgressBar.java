package dev.stackroll.server.cli;

import java.io.PrintWriter;
import java.util.Locale;

/** A progress bar. In a log, where a line cannot be redrawn, it prints a line at each tenth. */
public final class ProgressBar {
  private static final int WIDTH = 30;
  private static final int STEPS_IN_A_LOG = 10;

  private final PrintWriter out;
  private final long total;
  private final String unit;

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to ask.
  private final boolean redraws = System.console() != null;

  private long shownStep;

  public ProgressBar(PrintWriter out, long total, String unit) {
    this.unit = unit;
    this.out = out;
    this.total = Math.max(1, total);
  }

  public void show(long done) {
    long step = done * STEPS_IN_A_LOG / total;
    if (redraws || step > shownStep) {
      shownStep = step;
      int filled = (int) Math.min(WIDTH, done * WIDTH / total);
      String bar = "#".repeat(filled) + " ".repeat(WIDTH - filled);
      String line = "[%s] %3d%% %d of %d %s";
      out.printf(
          Locale.ROOT,
          redraws ? "\r" + line : line + "\n",
          bar,
          done * 100 / total,
          done,
          total,
          unit);
      out.flush();
    }
  }

  public void end() {
    if (redraws) {
      out.println();
    }
  }
}
