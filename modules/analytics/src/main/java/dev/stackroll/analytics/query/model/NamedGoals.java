package dev.stackroll.analytics.query.model;

import java.util.Map;

/** The goals that a query names in place of events, each with the events that it counts. */
public record NamedGoals(Map<String, MetricSubject> byName) {
  public static final NamedGoals NONE = new NamedGoals(Map.of());

  /** Gives the subject itself, unless it names one of the goals. */
  public MetricSubject resolve(MetricSubject named) {
    MetricSubject goal = byName.get(named.event());
    return goal == null
        ? named
        : new MetricSubject(
            goal.event(),
            goal.where().and(named.where()),
            named.ignoredDimensions(),
            named.sampleSource(),
            named.role());
  }
}
