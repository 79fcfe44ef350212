package dev.stackroll.model.query;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A small chart for each of some stacks, in the buckets of {@link StackStats}.
 *
 * @param dates the starts of the buckets
 * @param stacks by id, the events in each bucket; a stack with none is left out
 */
public record StackSparklines(
    String interval, List<Instant> dates, Map<String, List<Long>> stacks) {
  /** With a row for each stack and bucket, the answer fits in one reply of Elasticsearch. */
  public static final int MAX_STACKS = 100;

  public record Query(ReadSelection selection, List<String> stackIds) {}
}
