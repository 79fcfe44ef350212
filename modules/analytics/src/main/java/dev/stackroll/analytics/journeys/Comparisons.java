package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;
import com.carrotsearch.hppc.cursors.IntIntCursor;
import dev.stackroll.analytics.query.Run;
import dev.stackroll.model.bus.ImpactResult;
import java.util.BitSet;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Compares the sessions that met a stack with the others that reached the same pages. {@code
 * docs/error-impact.md} gives the reasons.
 */
final class Comparisons {
  static final int MIN_SAMPLE = 30;
  private static final int MIN_EXPECTED_CONVERSIONS = 5;

  private final SessionTable table;
  private final double z;

  /**
   * For each session, its views of the present stack's pages, and its weight in their rate. Both
   * are 0 between calls.
   */
  private final int[] views;

  private final double[] weights;

  Comparisons(SessionTable table, Run run) {
    this.table = table;
    long judged = table.byStack.values().stream().filter(Comparisons::mayBeJudged).count();
    // Bonferroni's correction: each stack gets its share of the chance to be wrong.
    z =
        -new NormalDistribution(null, 0, 1)
            .inverseCumulativeProbability(
                (1 - ImpactResult.CONFIDENCE) / 2 / (double) Math.max(1, judged));
    run.hold((long) table.size() * (Integer.BYTES + Double.BYTES));
    views = new int[table.size()];
    weights = new double[table.size()];
  }

  static boolean mayBeJudged(Encounters stack) {
    return stack.visitors >= MIN_SAMPLE;
  }

  ImpactResult.Conversion of(Encounters stack) {
    var met = new BitSet();
    for (IntCursor session : stack.sessions) {
      met.set(session.value);
    }
    IntIntHashMap compared = stack.sessionsByPage();
    var others = new IntArrayList();
    for (int page : compared.keys().toArray()) {
      if (!countViews(page, met, others)) {
        compared.remove(page);
      }
    }
    ImpactResult.Side ofMet = side(stack, compared);
    for (IntIntCursor page : compared) {
      weigh(page.key, page.value / (double) ofMet.sessions());
    }

    int conversions = 0;
    double rate = 0;
    double squares = 0;
    for (IntCursor other : others) {
      double weight = weights[other.value];
      if (table.converted.get(other.value)) {
        conversions++;
        rate += weight;
      }
      squares += weight * weight;
      views[other.value] = 0;
      weights[other.value] = 0;
    }
    var ofOthers =
        new ImpactResult.Side(
            others.size(),
            conversions,
            conversions == others.size() ? Math.min(1, conversions) : rate);
    // One visitor's sessions are alike, so they are only as telling as one.
    var own =
        new Proportion(
            ofMet.rate(),
            (double) ofMet.sessions() * stack.visitors / Math.max(1, stack.sessions.size()));
    return judged(
        ofMet, own, ofOthers, new Proportion(ofOthers.rate(), squares == 0 ? 0 : 1 / squares));
  }

  /** Whether any session viewed the page without meeting the stack. */
  private boolean countViews(int page, BitSet met, IntArrayList others) {
    boolean any = false;
    for (IntCursor session : table.viewsOf(page)) {
      if (!met.get(session.value)) {
        any = true;
        if (views[session.value]++ == 0) {
          others.add(session.value);
        }
      }
    }
    return any;
  }

  /**
   * Parts a page's share among its views. A session is one, however many of the pages it viewed.
   */
  private void weigh(int page, double share) {
    double sessions = 0;
    for (IntCursor session : table.viewsOf(page)) {
      sessions += partOfView(session.value);
    }
    for (IntCursor session : table.viewsOf(page)) {
      weights[session.value] += share * partOfView(session.value) / sessions;
    }
  }

  private double partOfView(int session) {
    return views[session] == 0 ? 0 : 1.0 / views[session];
  }

  private ImpactResult.Side side(Encounters stack, IntIntHashMap pages) {
    int sessions = 0;
    int conversions = 0;
    for (int i = 0; i < stack.sessions.size(); i++) {
      if (pages.containsKey(stack.pages.get(i))) {
        sessions++;
        conversions += table.converted.get(stack.sessions.get(i)) ? 1 : 0;
      }
    }
    return new ImpactResult.Side(
        sessions, conversions, conversions / (double) Math.max(1, sessions));
  }

  private ImpactResult.Conversion judged(
      ImpactResult.Side met, Proportion own, ImpactResult.Side others, Proportion expected) {
    double high = own.endOfDifference(expected, z);
    double trials = Math.min(own.trials(), expected.trials());
    ImpactResult.Verdict verdict =
        Math.round(trials) < MIN_SAMPLE || trials * expected.rate() < MIN_EXPECTED_CONVERSIONS
            ? ImpactResult.Verdict.SAMPLE_TOO_SMALL
            : high < 0 ? ImpactResult.Verdict.HARMFUL : ImpactResult.Verdict.NO_CLEAR_HARM;
    return new ImpactResult.Conversion(
        met, others, own.endOfDifference(expected, -z), high, verdict);
  }
}
