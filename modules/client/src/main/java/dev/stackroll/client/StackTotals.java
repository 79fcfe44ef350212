package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.OffsetDateTime;
import java.util.List;

/** The totals of a search, and its chart in buckets as wide as {@code interval}. */
public record StackTotals(
    long totalEvents, long totalStacks, long newStacks, String interval, List<Bucket> buckets) {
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
                    row.getLong("stacks"))));
  }
}
