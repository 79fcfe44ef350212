package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;
import com.carrotsearch.hppc.cursors.IntIntCursor;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.model.query.ImpactResult;
import dev.stackroll.model.query.ImpactResult.Cohort;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Compares the sessions that met a stack with the others that reached the same pages. {@code
 * docs/guides/error-impact.md} gives the reasons.
 */
final class ConversionComparison {
  static final int MIN_SAMPLE = 30;
  private static final int MIN_EXPECTED_CONVERSIONS = 5;

  /** A session weighs no more for views beyond these. */
  private static final int MAX_VIEWS = 20;

  private final SessionTable table;
  private final double zScore;

  /**
   * For each session, {@code views} counts its views of the current stack's pages, and {@code
   * weights} holds its two weights side by side. Both are all 0 between calls.
   */
  private final int[] views;

  private final double[] weights;

  /** This is 1 or 0 for each session, since a branch would slow the loops over it. */
  private final byte[] converted;

  ConversionComparison(SessionTable table, QueryBudget budget) {
    this.table = table;
    long judged = table.byStack.values().stream().filter(ConversionComparison::mayBeJudged).count();
    // Bonferroni's correction: each stack gets its share of the chance to be wrong.
    double tail = (1 - ImpactResult.CONFIDENCE) / 2 / (double) Math.max(1, judged);
    zScore = -new NormalDistribution(null, 0, 1).inverseCumulativeProbability(tail);
    budget.holdBytes((long) table.size() * (Integer.BYTES + 2 * Double.BYTES + Byte.BYTES));
    converted = new byte[table.size()];
    table.converted.stream().forEach(session -> converted[session] = 1);
    views = new int[table.size()];
    weights = new double[2 * table.size()];
  }

  static boolean mayBeJudged(StackEncounters stack) {
    return stack.visitors >= MIN_SAMPLE;
  }

  ImpactResult.Conversion of(StackEncounters stack) {
    var affectedSessions = new BitSet();
    for (IntCursor session : stack.sessions) {
      affectedSessions.set(session.value);
    }
    IntIntHashMap compared = stack.sessionsByPage();
    var found = new IntArrayList();
    for (int page : compared.keys().toArray()) {
      if (!countViews(page, affectedSessions, found)) {
        compared.remove(page);
      }
    }
    int[] others = found.toArray();
    long allViews = 0;
    int mostViews = 0;
    int conversions = 0;
    for (int other : others) {
      allViews += Math.min(views[other], MAX_VIEWS);
      mostViews = Math.max(mostViews, views[other]);
      conversions += converted[other];
    }
    Cohort affected = affectedCohort(stack, compared);
    double chancePerView =
        affected.sessions() / (double) Math.max(1, allViews + affected.sessions());
    double[] bySessions = viewWeights(mostViews, count -> 1);
    double[] byViews =
        viewWeights(mostViews, count -> oddsOfMeeting(Math.min(count, MAX_VIEWS), chancePerView));
    for (IntIntCursor page : compared) {
      weigh(table.viewsOf(page.key), page.value, bySessions, byViews);
    }
    Proportion bySession = rate(others, 0);
    Proportion byView = rate(others, 1);
    Arrays.stream(others).forEach(other -> views[other] = 0);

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
    var unaffected = new Cohort(others.length, conversions, bySession.rate());
    return new ImpactResult.Conversion(
        affected, unaffected, low, high, verdict(affectedRate, bySession, high));
  }

  /**
   * The odds are only relative. They grow faster than the views, but are capped so that a few long
   * sessions do not decide.
   */
  private static double oddsOfMeeting(int views, double chancePerView) {
    return views * Math.min(2, Math.exp(views * chancePerView / 2));
  }

  /** Tabulates the weight of one view, by the number of views that its session has. */
  private static double[] viewWeights(int mostViews, IntToDoubleFunction weightOfSession) {
    var ofView = new double[mostViews + 1];
    Arrays.setAll(ofView, count -> count == 0 ? 0 : weightOfSession.applyAsDouble(count) / count);
    return ofView;
  }

  /** Gives the other sessions' rate of conversion under weighting 0 or 1. */
  private Proportion rate(int[] others, int weighting) {
    double all = 0;
    double ofConverted = 0;
    double squares = 0;
    for (int other : others) {
      double weight = weights[2 * other + weighting];
      all += weight;
      ofConverted += converted[other] * weight;
      squares += weight * weight;
      weights[2 * other + weighting] = 0;
    }
    return all == 0 ? new Proportion(0, 0) : new Proportion(ofConverted / all, all * all / squares);
  }

  /** Returns whether any session viewed the page without meeting the stack. */
  private boolean countViews(int page, BitSet affectedSessions, IntArrayList others) {
    boolean any = false;
    for (int session : table.viewsOf(page)) {
      if (!affectedSessions.get(session)) {
        any = true;
        if (views[session]++ == 0) {
          others.add(session);
        }
      }
    }
    return any;
  }

  /**
   * Divides a page's share among its views by both weightings at once, since reaching the views is
   * the main cost.
   */
  private void weigh(int[] sessions, double share, double[] first, double[] second) {
    double firstSum = 0;
    double secondSum = 0;
    for (int session : sessions) {
      firstSum += first[views[session]];
      secondSum += second[views[session]];
    }
    double firstScale = share / firstSum;
    double secondScale = share / secondSum;
    for (int session : sessions) {
      weights[2 * session] += firstScale * first[views[session]];
      weights[2 * session + 1] += secondScale * second[views[session]];
    }
  }

  private Cohort affectedCohort(StackEncounters stack, IntIntHashMap pages) {
    int sessions = 0;
    int conversions = 0;
    for (int i = 0; i < stack.sessions.size(); i++) {
      if (pages.containsKey(stack.pages.get(i))) {
        sessions++;
        conversions += converted[stack.sessions.get(i)];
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
