package dev.stackroll.client;

import static java.util.Objects.requireNonNull;

import io.vertx.core.json.JsonObject;
import java.util.List;

/** An analytics query. Each method gives a changed copy. */
public final class AnalyticsRequest {
  private final String projectId;
  private final JsonObject fields;

  private AnalyticsRequest(String projectId, JsonObject fields) {
    this.projectId = projectId;
    this.fields = fields;
  }

  public static AnalyticsRequest in(String projectId) {
    return new AnalyticsRequest(requireNonNull(projectId), new JsonObject());
  }

  public AnalyticsRequest time(String time) {
    return with("time", time);
  }

  public AnalyticsRequest event(String event) {
    return with("event", event);
  }

  public AnalyticsRequest metrics(String... metrics) {
    return with("metrics", List.of(metrics));
  }

  public AnalyticsRequest groupBy(String... dimensions) {
    return with("group_by", List.of(dimensions));
  }

  public AnalyticsRequest filter(String filter) {
    return with("filter", filter);
  }

  public AnalyticsRequest interval(String interval) {
    return with("interval", interval);
  }

  public AnalyticsRequest limit(int limit) {
    return with("limit", limit);
  }

  /** Sets any field of an analytics query, to a value that {@link JsonObject} takes. */
  public AnalyticsRequest with(String field, Object value) {
    return new AnalyticsRequest(projectId, fields.copy().put(field, value));
  }

  String projectId() {
    return projectId;
  }

  JsonObject body() {
    return fields;
  }
}
