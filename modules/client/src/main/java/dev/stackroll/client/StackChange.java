package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.Instant;

/** A stack as it stands after it was counted, triaged or deleted. */
public record StackChange(
    String id,
    String projectId,
    String status,
    long totalOccurrences,
    Instant lastOccurrence,
    boolean deleted) {
  static StackChange of(JsonObject json) {
    return new StackChange(
        json.getString("id"),
        json.getString("project_id"),
        json.getString("status"),
        json.getLong("total_occurrences"),
        json.getInstant("last_occurrence"),
        json.getBoolean("is_deleted"));
  }
}
