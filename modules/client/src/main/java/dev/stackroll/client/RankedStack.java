package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.Instant;

/**
 * A stack, with the figures of its matching events.
 *
 * @param totalUsers the users of the whole project in the same time range
 * @param json the whole row, with the fields that this record leaves out
 */
public record RankedStack(
    String id,
    String projectId,
    String title,
    String status,
    long total,
    long users,
    long totalUsers,
    Instant firstOccurrence,
    Instant lastOccurrence,
    JsonObject json) {
  static RankedStack of(JsonObject json) {
    return new RankedStack(
        json.getString("id"),
        json.getString("project_id"),
        json.getString("title"),
        json.getString("status"),
        json.getLong("total"),
        json.getLong("users"),
        json.getLong("total_users"),
        json.getInstant("first_occurrence"),
        json.getInstant("last_occurrence"),
        json);
  }
}
