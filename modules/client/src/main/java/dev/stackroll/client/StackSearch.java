package dev.stackroll.client;

import static java.util.Objects.requireNonNull;

import io.vertx.core.json.JsonObject;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Which events to rank or count, by stack. Each method gives a changed copy. */
public final class StackSearch {
  private final @Nullable String projectId;
  private final JsonObject fields;

  private StackSearch(@Nullable String projectId, JsonObject fields) {
    this.projectId = projectId;
    this.fields = fields;
  }

  public static StackSearch in(String projectId) {
    return new StackSearch(requireNonNull(projectId), new JsonObject());
  }

  public static StackSearch inAllProjects() {
    return new StackSearch(null, new JsonObject());
  }

  /** Sets the filter, such as {@code status:open environment:production}. */
  public StackSearch filter(String filter) {
    return with("filter", filter);
  }

  /** Sets the time range, such as {@code last 24 hours}. */
  public StackSearch time(String time) {
    return with("time", time);
  }

  public StackSearch timeZone(ZoneId zone) {
    return zone instanceof ZoneOffset fixed
        ? with("offset", fixed.getTotalSeconds() + "s").with("time_zone", null)
        : with("time_zone", zone.getId()).with("offset", null);
  }

  /** Sets the order, such as {@code -users} for the most users first. */
  public StackSearch sort(String sort) {
    return with("sort", sort);
  }

  public StackSearch limit(int limit) {
    return with("limit", limit);
  }

  /** Asks for the number of stacks in the whole ranking as well. */
  public StackSearch withTotal() {
    return with("include", "total");
  }

  /** Asks for the page that {@link RankedStacks#next} leads to. */
  public StackSearch after(String cursor) {
    return with("after", cursor).with("before", null);
  }

  /** Asks for the page that {@link RankedStacks#previous} leads to. */
  public StackSearch before(String cursor) {
    return with("before", cursor).with("after", null);
  }

  @Nullable String projectId() {
    return projectId;
  }

  JsonObject body() {
    return fields;
  }

  private StackSearch with(String field, @Nullable Object value) {
    return new StackSearch(projectId, fields.copy().put(field, value));
  }
}
