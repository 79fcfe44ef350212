package dev.stackroll.model.query;

import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;
import java.util.List;

/**
 * Totals and a chart of the matching events.
 *
 * @param interval such as {@code PT30M} or {@code P1D}; days and longer follow the calendar of the
 *     request's zone
 */
@Schema(name = "StackStats")
public record StackStats(
    long totalEvents,
    long totalStacks,
    @Property("The matching stacks first seen in the range.") long newStacks,
    @Property(value = "The width of a bucket.", format = "duration") String interval,
    @Property("Ascending, the empty ones included.") List<Bucket> buckets) {

  public record Bucket(Instant date, long events, long stacks) {}
}
