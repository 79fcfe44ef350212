package dev.stackroll.model.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.schema.ShownIfNull;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an {@link ImpactQuery}. {@code docs/guides/error-impact.md} gives the method.
 *
 * @param sessions all that started in the range
 * @param totalRows the stacks that any session met
 */
public record ImpactResult(
    TimeRange range,
    ZoneId zone,
    long sessions,
    List<ImpactResult.StackImpact> rows,
    int totalRows,
    QueryPlan plan) {
  /** This is the chance that the intervals of all stacks in a range hold at once. */
  public static final double CONFIDENCE = 0.95;

  /**
   * What became of the sessions that met a stack.
   *
   * @param ended the sessions with no event later than a minute after they last met the stack
   * @param pages the commonest pages on which they first met it
   * @param conversion null without a goal
   */
  public record StackImpact(
      String stackId,
      int sessions,
      int visitors,
      int ended,
      List<PageSessions> pages,
      @Nullable Conversion conversion) {}

  /** The page is null for sessions with no page view. */
  public record PageSessions(@ShownIfNull @Nullable String page, int sessions) {}

  /**
   * Compares the sessions that met a stack with the others that reached the same pages.
   *
   * @param low the least that {@link #difference} may be
   */
  public record Conversion(Cohort met, Cohort others, double low, double high, Verdict verdict) {
    public double difference() {
      return met.rate() - others.rate();
    }

    /** Gives the conversions that are missing, compared with the others' rate. */
    public double shortfall() {
      return (others.rate() - met.rate()) * met.sessions();
    }
  }

  /**
   * The others' rate is weighted by page, so it need not be their conversions over their sessions.
   */
  public record Cohort(int sessions, int conversions, double rate) {}

  /** The ranking lists stacks in this order. */
  public enum Verdict {
    HARMFUL,
    NO_CLEAR_HARM,
    SAMPLE_TOO_SMALL
  }
}
