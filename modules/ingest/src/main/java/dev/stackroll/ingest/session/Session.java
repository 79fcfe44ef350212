package dev.stackroll.ingest.session;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A visit so far.
 *
 * @param visitor who opened it. An anonymous visit keeps that hash when the day's salt turns.
 * @param start the time of the first event to arrive, which never moves
 * @param interactions counted up to two, which is all that a bounce asks
 * @param stamp the session's dimensions, from its opening event
 * @param customDimensions those that it stamps, whether or not it has a value for them
 */
record Session(
    long id,
    long visitor,
    Instant start,
    Instant last,
    int interactions,
    Map<String, String> stamp,
    List<String> customDimensions,
    SessionStep.@Nullable Exit exit) {

  private static final int INTERACTIONS_OF_NO_BOUNCE = 2;

  /** A session, and the step that led to it. */
  record Stepped(Session session, SessionStep step) {}

  static Stepped open(long id, long visitor, Hit hit, List<String> customDimensions) {
    Map<String, String> stamp = new HashMap<>();
    for (String name : Iterables.concat(Dimensions.OF_SESSION, customDimensions)) {
      stamp.compute(name, (same, none) -> hit.dimensions().get(name));
    }
    stamp.put(Dimensions.ENTRY_PAGE, hit.dimensions().getOrDefault(Dimensions.PAGE, ""));
    stamp.compute(
        Dimensions.ENTRY_RELEASE, (name, none) -> hit.dimensions().get(Dimensions.RELEASE));
    SessionStep.Exit exit = asExit(hit);
    return new Stepped(
        new Session(
            id,
            visitor,
            hit.time(),
            hit.time(),
            interactionsOf(hit),
            compact(stamp),
            customDimensions,
            exit),
        new SessionStep(id, hit.time(), customDimensions, true, 1, 0, exit != null, null));
  }

  /** A worker holds tens of thousands of stamps, which differ in few of their texts. */
  static Map<String, String> compact(Map<String, String> stamp) {
    return stamp.entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                each -> each.getKey().intern(), each -> each.getValue().intern()));
  }

  boolean reaches(Instant time, Duration timeout) {
    return !time.isBefore(start.minus(timeout)) && !time.isAfter(last.plus(timeout));
  }

  Stepped join(Hit hit) {
    Instant newLast = Comparators.max(last, hit.time());
    int newInteractions = Math.min(interactions + interactionsOf(hit), INTERACTIONS_OF_NO_BOUNCE);
    boolean unbounces =
        newInteractions == INTERACTIONS_OF_NO_BOUNCE && interactions < newInteractions;
    SessionStep.Exit view = asExit(hit);
    boolean exits = view != null && (exit == null || !view.time().isBefore(exit.time()));
    return new Stepped(
        new Session(
            id,
            visitor,
            start,
            newLast,
            newInteractions,
            stamp,
            customDimensions,
            exits ? view : exit),
        new SessionStep(
            id,
            start,
            customDimensions,
            false,
            unbounces ? -1 : 0,
            Duration.between(last, newLast).toMillis(),
            exits,
            exits ? exit : null));
  }

  /** The step of an event with a stack, which happens in a session and leaves it as it was. */
  SessionStep witness() {
    return new SessionStep(id, start, customDimensions, false, 0, 0, false, null);
  }

  private static int interactionsOf(Hit hit) {
    return hit.interactive() || hit.isPageview() ? 1 : 0;
  }

  private static SessionStep.@Nullable Exit asExit(Hit hit) {
    String page = hit.dimensions().get(Dimensions.PAGE);
    return hit.isPageview() && page != null
        ? new SessionStep.Exit(hit.time(), page, hit.dimensions().get(Dimensions.HOSTNAME))
        : null;
  }
}
