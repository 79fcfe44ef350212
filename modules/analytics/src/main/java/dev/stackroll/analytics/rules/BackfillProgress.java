package dev.stackroll.analytics.rules;

import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.SessionizedHit;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How far the rebuilding of one definition's history has got.
 *
 * @param from the earliest date that it reads, for each kind of raw event
 * @param eventsTotal null until all that it must read is searchable
 * @param after the last event that is counted, if any is
 * @param revision rises with every step, and whenever what a step has read is out of date
 * @param failure why its last step failed, if it did
 */
public record BackfillProgress(
    long projectId,
    int definition,
    Instant startedAt,
    RollupDefinition.Coverage from,
    @Nullable Long eventsTotal,
    long eventsDone,
    @Nullable Place after,
    long revision,
    @Nullable String failure) {
  /** This is 0 until the events are counted. */
  public long eventsLeft() {
    return eventsTotal == null ? 0 : eventsTotal - eventsDone;
  }

  /** An event's place in the order of reading. Neither part ever changes. */
  public record Place(Instant date, String id) {
    /** Null is the start. */
    public static final Comparator<@Nullable Place> ORDER =
        Comparator.nullsFirst(Comparator.comparing(Place::date).thenComparing(Place::id));

    public static Place of(SessionizedHit event) {
      return new Place(event.hit().time(), event.id());
    }
  }
}
