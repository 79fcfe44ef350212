package dev.stackroll.model.query;

import java.time.Instant;
import java.util.List;

/**
 * Totals and a chart of the matching events.
 *
 * @param newStacks the matching stacks whose first ever event lies in the range
 * @param interval the width of a bucket as an ISO 8601 duration, such as {@code PT30M} or {@code
 *     P1D}; days and longer follow the calendar of the request's zone
 * @param buckets ascending, the empty ones included
 */
public record StackStats(
    long totalEvents, long totalStacks, long newStacks, String interval, List<Bucket> buckets) {

  public record Bucket(Instant date, long events, long stacks) {}
}
