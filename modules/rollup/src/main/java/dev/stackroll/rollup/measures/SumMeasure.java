package dev.stackroll.rollup.measures;

import dev.stackroll.model.Text;

/** The measures that are plain sums. A delta may be negative. */
public enum SumMeasure {
  EVENTS,
  SESSIONS,
  BOUNCES,
  DURATION_MILLIS,
  SESSION_PAGEVIEWS,
  ENTRANCES,
  EXITS;

  /** Returns its place among the sums of {@link Measures}, which is never stored. */
  @SuppressWarnings("EnumOrdinal")
  int slot() {
    return ordinal();
  }

  public String column() {
    return Text.lower(name());
  }
}
