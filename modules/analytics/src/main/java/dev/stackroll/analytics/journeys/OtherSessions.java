package dev.stackroll.analytics.journeys;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.model.query.ImpactResult.Cohort;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Weighs the sessions that viewed a stack's pages without meeting it. It serves one stack after
 * another. Its loops pass over every view of those pages, so they avoid branches, and make both
 * weightings at once.
 */
final class OtherSessions {
  /** A session weighs no more for views beyond these. */
  private static final int MAX_VIEWS = 20;

  /** A count of views that starts here stays negative, which marks a session of the stack's own. */
  private static final int MET_THE_STACK = Integer.MIN_VALUE;

  private static final int SESSION_BYTES = 2 * Integer.BYTES + 2 * Double.BYTES + Byte.BYTES;

  /**
   * The other sessions' rate of conversion.
   *
   * @param pages counts the stack's sessions on each page that another session viewed
   * @param bySession holds if the stack strikes once for each session
   * @param byView holds if it strikes once for each view
   */
  record Rates(IntIntHashMap pages, Cohort cohort, Proportion bySession, Proportion byView) {}

  private final SessionTable table;

  /** This is 1 or 0 for each session. */
  private final byte[] converted;

  /**
   * For each session, {@code views} counts its views of the stack's pages, and {@code scales} sums
   * what those pages give to a view under each weighting. Both are all 0 between stacks.
   */
  private final int[] views;

  private final double[] scales;

  /** The first {@code size} of these are the other sessions. */
  private final int[] others;

  private int size;

  OtherSessions(SessionTable table, QueryBudget budget) {
    this.table = table;
    budget.holdBytes((long) table.size() * SESSION_BYTES);
    converted = new byte[table.size()];
    table.converted.stream().forEach(session -> converted[session] = 1);
    views = new int[table.size()];
    scales = new double[2 * table.size()];
    others = new int[table.size() + 1];
  }

  Rates weigh(StackEncounters stack) {
    IntIntHashMap pages = find(stack);
    long allViews = 0;
    int mostViews = 0;
    int conversions = 0;
    for (int i = 0; i < size; i++) {
      int session = others[i];
      allViews += Math.min(views[session], MAX_VIEWS);
      mostViews = Math.max(mostViews, views[session]);
      conversions += converted[session];
    }
    int met = Arrays.stream(pages.values().toArray()).sum();
    double chancePerView = met / (double) Math.max(1, allViews + met);
    double[] bySession = viewWeights(mostViews, count -> 1);
    double[] byView =
        viewWeights(mostViews, count -> oddsOfMeeting(Math.min(count, MAX_VIEWS), chancePerView));
    for (int page : inOrder(pages)) {
      divide(pages.get(page), table.viewsOf(page), bySession, byView);
    }
    Proportion sessionRate = rate(0, bySession);
    Proportion viewRate = rate(1, byView);
    for (int i = 0; i < size; i++) {
      clear(others[i]);
    }
    for (IntCursor session : stack.sessions) {
      clear(session.value);
    }
    return new Rates(
        pages, new Cohort(size, conversions, sessionRate.rate()), sessionRate, viewRate);
  }

  /** Lists the other sessions and counts their views. It gives the pages on which it found any. */
  private IntIntHashMap find(StackEncounters stack) {
    IntIntHashMap pages = stack.sessionsByPage();
    size = 0;
    setViews(stack, MET_THE_STACK);
    for (int page : inOrder(pages)) {
      if (!countViews(table.viewsOf(page))) {
        pages.remove(page);
      }
    }
    setViews(stack, 0);
    return pages;
  }

  /** The map's own order changes from one read to the next, and so would a sum's last digits. */
  private static int[] inOrder(IntIntHashMap pages) {
    return Arrays.stream(pages.keys().toArray()).sorted().toArray();
  }

  private void setViews(StackEncounters stack, int count) {
    for (IntCursor session : stack.sessions) {
      views[session.value] = count;
    }
  }

  /** Returns whether any of the sessions is another, which its count being 0 or more shows. */
  private boolean countViews(int[] sessions) {
    int found = size;
    int signs = -1;
    for (int session : sessions) {
      int before = views[session]++;
      signs &= before;
      others[found] = session;
      // This is `if (before == 0) found++`, with no branch for the processor to guess.
      found += (~before & (before - 1)) >>> (Integer.SIZE - 1);
    }
    size = found;
    return signs >= 0;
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

  /** Scales the weights of a page's views, so that they add up to its share. */
  private void divide(double share, int[] sessions, double[] first, double[] second) {
    double firstSum = 0;
    double secondSum = 0;
    for (int session : sessions) {
      firstSum += first[views[session]];
      secondSum += second[views[session]];
    }
    double firstScale = share / firstSum;
    double secondScale = share / secondSum;
    for (int session : sessions) {
      scales[2 * session] += firstScale;
      scales[2 * session + 1] += secondScale;
    }
  }

  /** Gives the rate under weighting 0 or 1. */
  private Proportion rate(int weighting, double[] viewWeights) {
    double all = 0;
    double ofConverted = 0;
    double squares = 0;
    for (int i = 0; i < size; i++) {
      int session = others[i];
      double weight = scales[2 * session + weighting] * viewWeights[views[session]];
      all += weight;
      ofConverted += converted[session] * weight;
      squares += weight * weight;
    }
    return all == 0 ? new Proportion(0, 0) : new Proportion(ofConverted / all, all * all / squares);
  }

  private void clear(int session) {
    views[session] = 0;
    scales[2 * session] = 0;
    scales[2 * session + 1] = 0;
  }
}
