package dev.stackroll.analytics.query.result;

import dev.stackroll.model.query.AnalyticsQuery;

/** Gives a figure to the buckets with no data, which come as NaN. */
final class GapFills {
  private GapFills() {}

  /** A bucket that takes nothing from its neighbours gets {@code withoutEvents}. */
  static void apply(AnalyticsQuery.Fill fill, double[] series, double withoutEvents) {
    int known = -1;
    for (int next = 0; next <= series.length; next++) {
      if (next == series.length || !Double.isNaN(series[next])) {
        boolean hasNeighbour = known >= 0 || next < series.length;
        for (int gap = known + 1; gap < next; gap++) {
          series[gap] =
              carriesOver(fill) && hasNeighbour
                  ? between(fill, series, known, gap, next)
                  : withoutEvents;
        }
        known = next;
      }
    }
  }

  /**
   * {@code before} and {@code after} are the nearest buckets with data, or lie just outside the
   * series if there is none.
   */
  private static double between(
      AnalyticsQuery.Fill fill, double[] series, int before, int gap, int after) {
    if (before < 0) {
      return series[after];
    }
    if (after == series.length || fill == AnalyticsQuery.Fill.PREVIOUS) {
      return series[before];
    }
    double share = (gap - before) / (double) (after - before);
    double rise = series[after] - series[before];
    // The rise between two finite numbers can overflow, though nothing between them does.
    return Double.isFinite(rise)
        ? series[before] + rise * share
        : series[before] * (1 - share) + series[after] * share;
  }

  /** Says whether an empty bucket takes anything from its neighbours. */
  static boolean carriesOver(AnalyticsQuery.Fill fill) {
    return fill == AnalyticsQuery.Fill.PREVIOUS || fill == AnalyticsQuery.Fill.LINEAR;
  }
}
