package dev.stackroll.rollup.measures;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import dev.stackroll.model.analytics.SessionizedHit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A change to the figures of one event name, at one time, for one combination of dimensions.
 * Session sums and exits sit on {@code pageview}, whatever event moved them.
 */
public record HitContribution(
    Kind kind, String event, Instant time, Map<String, String> dimensions, Measures measures) {

  /** What a contribution is about. That limits the dimensions that it can be grouped by. */
  public enum Kind {
    /** An event adds counts, visitors and values. */
    EVENT,
    /** A session adds sessions, bounces, duration and page views, at its start. */
    SESSION,
    /** Entrances and exits are added at the time of their page view. */
    FLOW;

    /** Any custom dimension may be a session's. If it is not, the session has no value for it. */
    public boolean knows(String dimension) {
      return this == EVENT
          || Dimensions.isOfSession(dimension)
          || Dimensions.isCustom(dimension)
          || (this == FLOW && Dimensions.OF_PAGE.contains(dimension));
    }
  }

  /** This is the only definition of what a hit adds, for rollups, backfill and raw queries. */
  public static List<HitContribution> of(SessionizedHit sessionized) {
    Hit hit = sessionized.hit();
    List<HitContribution> all = new ArrayList<>();
    Measures ofEvent = Measures.ofEvent(hit, sessionized.visitor());
    all.add(new HitContribution(Kind.EVENT, hit.name(), hit.time(), hit.dimensions(), ofEvent));
    SessionStep step = sessionized.step();
    if (step == null) {
      return all;
    }
    Map<String, String> stamp = new HashMap<>(2 * hit.dimensions().size());
    hit.dimensions()
        .forEach(
            (name, value) -> {
              if (step.isSessionDimension(name)) {
                stamp.put(name, value);
              }
            });
    if (step.opened() || step.bounces() != 0 || step.grewMillis() != 0 || hit.isPageview()) {
      var sums = new Measures();
      sums.add(SumMeasure.SESSIONS, step.opened() ? 1 : 0);
      sums.add(SumMeasure.BOUNCES, step.bounces());
      sums.add(SumMeasure.DURATION_MILLIS, step.grewMillis());
      sums.add(SumMeasure.SESSION_PAGEVIEWS, hit.isPageview() ? 1 : 0);
      all.add(new HitContribution(Kind.SESSION, Hit.PAGEVIEW, step.start(), stamp, sums));
    }
    if (step.exit()) {
      String page = requireNonNull(hit.dimensions().get(Dimensions.PAGE));
      var view = new SessionStep.Exit(hit.time(), page, hit.dimensions().get(Dimensions.HOSTNAME));
      var sums = Map.of(SumMeasure.ENTRANCES, step.opened() ? 1L : 0L, SumMeasure.EXITS, 1L);
      all.add(flow(view, stamp, sums));
    }
    if (step.formerExit() != null) {
      all.add(flow(step.formerExit(), stamp, Map.of(SumMeasure.EXITS, -1L)));
    }
    return all;
  }

  private static HitContribution flow(
      SessionStep.Exit view, Map<String, String> stamp, Map<SumMeasure, Long> sums) {
    Map<String, String> dimensions = new HashMap<>(stamp);
    dimensions.put(Dimensions.PAGE, view.page());
    if (view.hostname() != null) {
      dimensions.put(Dimensions.HOSTNAME, view.hostname());
    }
    return new HitContribution(Kind.FLOW, Hit.PAGEVIEW, view.time(), dimensions, Measures.of(sums));
  }
}
