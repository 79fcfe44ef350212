package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.query.ImpactResult.Cohort;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Compares the sessions that met a stack with the others that reached the same pages. {@code
 * docs/guides/error-impact.md} gives the reasons.
 */
final class ConversionComparison {
  static final int MIN_SAMPLE = 30;
  private static final int MIN_EXPECTED_CONVERSIONS = 5;

  private final SessionTable table;
  private final double zScore;
  private final OtherSessions others;

  ConversionComparison(SessionTable table, QueryBudget budget) {
    this.table = table;
    long judged = table.byStack.values().stream().filter(ConversionComparison::mayBeJudged).count();
    // Bonferroni's correction: each stack gets its share of the chance to be wrong.
    double tail = (1 - ImpactResult.CONFIDENCE) / 2 / (double) Math.max(1, judged);
    zScore = -new NormalDistribution(null, 0, 1).inverseCumulativeProbability(tail);
    others = new OtherSessions(table, budget);
  }

  static boolean mayBeJudged(StackEncounters stack) {
    return stack.visitors >= MIN_SAMPLE;
  }

  ImpactResult.Conversion of(StackEncounters stack) {
    OtherSessions.Rates rates = others.weigh(stack);
    Proportion bySession = rates.bySession();
    Proportion byView = rates.byView();
    Cohort affected = affectedCohort(stack, rates.pages());
    // One visitor's sessions are alike, so they are only as telling as one.
    var affectedRate =
        new Proportion(
            affected.rate(),
            (double) affected.sessions() * stack.visitors / Math.max(1, stack.sessions.size()));
    double low =
        Math.min(
            affectedRate.endOfDifference(bySession, -zScore),
            affectedRate.endOfDifference(byView, -zScore));
    double high =
        Math.max(
            affectedRate.endOfDifference(bySession, zScore),
            affectedRate.endOfDifference(byView, zScore));
    return new ImpactResult.Conversion(
        affected, rates.cohort(), low, high, verdict(affectedRate, bySession, high));
  }

  private Cohort affectedCohort(StackEncounters stack, IntIntHashMap pages) {
    int sessions = 0;
    int conversions = 0;
    for (int i = 0; i < stack.sessions.size(); i++) {
      if (pages.containsKey(stack.pages.get(i))) {
        sessions++;
        conversions += table.converted.get(stack.sessions.get(i)) ? 1 : 0;
      }
    }
    return new Cohort(sessions, conversions, conversions / (double) Math.max(1, sessions));
  }

  private static ImpactResult.Verdict verdict(
      Proportion affectedRate, Proportion expected, double high) {
    double trials = Math.min(affectedRate.trials(), expected.trials());
    if (Math.round(trials) < MIN_SAMPLE || trials * expected.rate() < MIN_EXPECTED_CONVERSIONS) {
      return ImpactResult.Verdict.SAMPLE_TOO_SMALL;
    }
    return high < 0 ? ImpactResult.Verdict.HARMFUL : ImpactResult.Verdict.NO_CLEAR_HARM;
  }
}
