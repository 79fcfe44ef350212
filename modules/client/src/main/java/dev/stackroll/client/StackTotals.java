package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.OffsetDateTime;
import java.util.List;

/**
 * The totals of a search, and its chart in buckets as wide as {@code interval}.
 *
 * @param warnings what the answer lacks; empty when it is complete
 */
public record StackTotals(
    long totalEvents,
    long totalStacks,
    long newStacks,
    String interval,
    List<Bucket> buckets,
    List<String> warnings) {
  public record Bucket(OffsetDateTime date, long events, long stacks) {}

  static StackTotals of(JsonObject json) {
    return new StackTotals(
        json.getLong("total_events"),
        json.getLong("total_stacks"),
        json.getLong("new_stacks"),
        json.getString("interval"),
        JsonLists.of(
            json,
            "buckets",
            row ->
                new Bucket(
                    OffsetDateTime.parse(row.getString("date")),
                    row.getLong("events"),
                    row.getLong("stacks"))),
        JsonLists.texts(json, "warnings"));
  }
}
