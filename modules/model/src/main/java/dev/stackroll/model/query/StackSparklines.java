package dev.stackroll.model.query;

import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A small chart for each of some stacks, in the buckets of {@link StackStats}. */
@Schema(name = "StackSparklines")
public record StackSparklines(
    @Property(value = "The width of a bucket.", format = "duration") String interval,
    @Property("The starts of the buckets.") List<Instant> dates,
    @Property("By stack id, the events in each bucket. A stack with no such event is left out.")
        Map<String, List<Long>> stacks) {
  /** With a row for each stack and bucket, the answer fits in one reply of Elasticsearch. */
  public static final int MAX_STACKS = 100;

  public record Query(ReadSelection selection, List<String> stackIds) {}
}
