package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stack that has been created, or has regressed.
 *
 * @param release the stack's first release for a creation, and its latest for a regression
 * @param date when the event that caused it was counted
 */
public record StackTransition(
    String id,
    String projectId,
    String title,
    String type,
    @Nullable String release,
    long totalOccurrences,
    Instant date) {
  static StackTransition of(JsonObject json) {
    return new StackTransition(
        json.getString("id"),
        json.getString("project_id"),
        json.getString("title"),
        json.getString("type"),
        json.getString("release"),
        json.getLong("total_occurrences"),
        json.getInstant("date"));
  }
}
