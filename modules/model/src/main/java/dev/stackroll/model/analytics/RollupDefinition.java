package dev.stackroll.model.analytics;

import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.util.List;

/**
 * A set of dimensions for which rollup rows are kept. The empty set gives the totals.
 *
 * @param id never used again in its project, so the rows of a dropped one can do no harm
 * @param dimensions sorted, and in the order of a row's values
 * @param events the event names that it counts, where {@link #ANY_STACKED} is a wildcard; none
 *     means all
 * @param indexedBy the dimensions that have a rollup index on it
 * @param sinceVersion events accepted under earlier rules reach its rows only by backfill
 * @param coverage from when its rows are known to be complete
 * @param standalone false if it is there only for its indexes
 * @param automatic true if the server added it unasked, to stand in for raw events
 */
public record RollupDefinition(
    int id,
    List<String> dimensions,
    List<String> events,
    List<String> indexedBy,
    int sinceVersion,
    Coverage coverage,
    boolean standalone,
    boolean automatic) {

  /** A rollup row has this many columns for dimensions. */
  public static final int MAX_DIMENSIONS = 4;

  public static final String ANY_STACKED = Hit.STACKED_PREFIX + "*";

  /** Each kind of event has its own start, since the raw events for a backfill expire by kind. */
  public record Coverage(Instant tracked, Instant stacked) {
    public static final Coverage ALL = new Coverage(TimeRange.EARLIEST, TimeRange.EARLIEST);

    /** A session's sums can depend on late events, dated up to a timeout before its start. */
    public static Instant sessionsCompleteFrom(Instant eventsCompleteFrom) {
      return eventsCompleteFrom.equals(TimeRange.EARLIEST)
          ? eventsCompleteFrom
          : eventsCompleteFrom.plus(AnalyticsRules.MAX_SESSION_TIMEOUT);
    }

    public Instant of(String event) {
      return Hit.isStacked(event) ? stacked : tracked;
    }
  }

  public RollupDefinition {
    dimensions = dimensions.stream().distinct().sorted().toList();
    events = events.stream().distinct().sorted().toList();
    indexedBy = indexedBy.stream().distinct().sorted().toList();
  }

  public RollupDefinition withStandalone(boolean alone) {
    return new RollupDefinition(
        id, dimensions, events, indexedBy, sinceVersion, coverage, alone, automatic);
  }

  public RollupDefinition indexedBy(List<String> names) {
    return new RollupDefinition(
        id, dimensions, events, names, sinceVersion, coverage, standalone, automatic);
  }

  public RollupDefinition withCoverage(Coverage complete) {
    return new RollupDefinition(
        id, dimensions, events, indexedBy, sinceVersion, complete, standalone, automatic);
  }

  /** Says how long its rows are kept, under the project's retention. */
  public Retention rowRetention(Retention ofProject) {
    return automatic ? ofProject.ofAutomaticRollups() : ofProject;
  }

  public boolean countsEvent(String event) {
    return events.isEmpty()
        || events.contains(event)
        || (Hit.isStacked(event) && events.contains(ANY_STACKED));
  }
}
