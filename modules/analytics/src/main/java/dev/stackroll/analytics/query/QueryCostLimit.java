package dev.stackroll.analytics.query;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

/** What one query may cost. Passing a limit is an error, and never cuts an answer short. */
public enum QueryCostLimit {
  METRICS(32, "metrics", "Ask for fewer"),
  BINS(100, "bins in a histogram", "Name fewer edges"),
  KEY_LENGTH(4_096, "characters in a metric", "Shorten it"),
  NESTING(32, "nested functions", "Simplify the formula"),
  AGGREGATES(256, "figures in its formulas", "Ask for fewer"),
  READS(32, "different events and conditions in its metrics", "Ask for fewer"),
  SEGMENTS(16, "segments", "Use fewer"),
  GROUP_BY(8, "dimensions in group_by", "Group by fewer"),
  PATTERNS(128, "regular expressions, wildcards and lists of releases", "Use fewer"),
  GROUPS(100_000, "groups", "Add a filter, narrow the time range, or group by less"),
  TIME_BUCKETS(100_000, "time buckets", "Narrow the time range, or widen the interval"),
  FILLED_ROWS(1_000_000, "rows after filling", "Set fill to none, or widen the interval"),
  RETURNED_ROWS(100_000, "rows in one reply", "Page with limit and skip"),
  CURRENCY_CELLS(1_000_000, "cells for the currencies of one metric", "Page with limit and skip"),
  MEBIBYTES(96, "MiB of memory", "Add a filter, widen the interval, or group by less"),
  /** A comparison holds the groups of two ranges. */
  COMPARED_MEBIBYTES(152, MEBIBYTES.unit, MEBIBYTES.advice);

  private final int max;
  private final String unit;
  private final String advice;

  QueryCostLimit(int max, String unit, String advice) {
    this.max = max;
    this.unit = unit;
    this.advice = advice;
  }

  public void check(long amount) {
    if (amount > max) {
      throw invalid("The query passes the limit of %,d %s. %s.", max, unit, advice);
    }
  }
}
