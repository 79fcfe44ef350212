package dev.stackroll.rollup;

import dev.stackroll.model.Event;
import dev.stackroll.model.StoredEvent;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the rollups need to know of an event with a stack.
 *
 * @param localDay the date in the project's zone
 */
public record Occurrence(
    String stackId,
    Instant arrival,
    Instant date,
    LocalDate localDay,
    int count,
    @Nullable String release,
    List<String> tags) {

  public static Occurrence of(StoredEvent stored, LocalDate localDay) {
    Event event = stored.event();
    return new Occurrence(
        stored.stackId(),
        stored.arrival(),
        event.date().toInstant(),
        localDay,
        event.count(),
        event.release(),
        event.tags());
  }

  /** The one definition of what it adds to the rows. */
  List<Row<?>> contributions() {
    return List.of(StackCounters.of(this), StackBucket.hourOf(this), StackBucket.dayOf(this));
  }
}
