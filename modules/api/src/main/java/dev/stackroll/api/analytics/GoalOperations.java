package dev.stackroll.api.analytics;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.api.access.Need;
import dev.stackroll.api.json.BodyReader;
import dev.stackroll.api.json.RequestBody;
import dev.stackroll.api.operation.Call;
import dev.stackroll.api.operation.Doc;
import dev.stackroll.api.operation.Route;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Manages a project's goals. */
@Doc(tag = "analytics")
public record GoalOperations(GoalStore goals) {
  /** A metric's key uses these characters to part its names. */
  private static final CharMatcher KEY_SYNTAX = CharMatcher.anyOf(":@,()");

  /** Each wildcard makes the pattern costlier to match. */
  private static final int MAX_WILDCARDS = 8;

  @Schema(name = "Goal", description = "It needs an event, a page or both.")
  public record GoalJson(
      @Property(readOnly = true) @Nullable String id,
      @Property(max = BodyReader.MAX_NAME_LENGTH) String name,
      @Property(byDefault = Hit.PAGEVIEW, min = 1, max = Hit.MAX_NAME_LENGTH)
          @Nullable String event,
      @Property(
              value = "A path, in which * is any text.",
              optional = true,
              min = 1,
              max = Hit.MAX_DIMENSION_LENGTH)
          @ShownIfNull
          @Nullable String page,
      @Property(
              value = "The numeric value to add up.",
              optional = true,
              min = 1,
              max = Hit.MAX_NAME_LENGTH)
          @ShownIfNull
          @Nullable String value) {
    static GoalJson of(Goal.Stored stored) {
      Goal goal = stored.goal();
      String id = Long.toString(stored.id());
      return new GoalJson(id, goal.name(), goal.event(), goal.page(), goal.value());
    }
  }

  @Route(at = "GET /api/v2/projects/{project}/goals", needs = Need.READ)
  @Doc(summary = "List a project's goals", reply = "Oldest first.")
  public Future<List<GoalJson>> listGoals(Call call) {
    return goals.list(call.projectId()).map(all -> Lists.transform(all, GoalJson::of));
  }

  @Route(at = "POST /api/v2/projects/{project}/goals", needs = Need.CONTRIBUTE, status = 201)
  @Doc(summary = "Add a goal", reply = "The goal.")
  public Future<GoalJson> createGoal(Call call, RequestBody<GoalJson> body) {
    return goals.create(call.projectId(), read(body)).map(GoalJson::of);
  }

  @Route(at = "PUT /api/v2/projects/{project}/goals/{goal}", needs = Need.CONTRIBUTE)
  @Doc(summary = "Replace a goal", reply = "The goal.")
  public Future<GoalJson> replaceGoal(Call call, RequestBody<GoalJson> body) {
    var stored = new Goal.Stored(idInPath(call), read(body));
    return requireFound(call, goals.replace(call.projectId(), stored.id(), stored.goal()))
        .map(GoalJson.of(stored));
  }

  @Route(at = "DELETE /api/v2/projects/{project}/goals/{goal}", needs = Need.CONTRIBUTE)
  @Doc(summary = "Delete a goal", reply = "It is deleted.")
  public Future<Void> deleteGoal(Call call) {
    return requireFound(call, goals.delete(call.projectId(), idInPath(call)));
  }

  /** Text that is not a number becomes 0, which is the id of no goal. */
  private static long idInPath(Call call) {
    return requireNonNullElse(Longs.tryParse(call.pathParameter("goal")), 0L);
  }

  private static Future<Void> requireFound(Call call, Future<Boolean> existed) {
    Problem noGoal = NotFound.of("goal", call.pathParameter("goal"));
    return existed.compose(found -> found ? Future.succeededFuture() : Future.failedFuture(noGoal));
  }

  private static Goal read(RequestBody<GoalJson> body) {
    JsonNode json = body.json();
    if (!json.hasNonNull("event") && !json.hasNonNull("page")) {
      throw Refusal.ofField(
          "event", "A goal needs an event, such as \"signup\", or a page, such as \"/thanks\".");
    }
    GoalJson sent = body.read();
    return new Goal(
        sent.name(),
        sent.event() == null ? Hit.PAGEVIEW : trackedName("event", sent.event()),
        sent.page() == null ? null : pagePattern(sent.page()),
        sent.value() == null ? null : valueName(sent.value()));
  }

  private static String trackedName(String field, String name) {
    if (name.startsWith("$") || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
      throw Refusal.ofField(
          field,
          "No tracked %s starts with $ or holds a control character. Give its name as it is stored."
              .formatted(field));
    }
    return name;
  }

  private static String valueName(String name) {
    if (KEY_SYNTAX.matchesAnyOf(trackedName("value", name))) {
      throw Refusal.ofField(
          "value",
          "A value with one of :@,() in its name cannot be added up. Track it under another name.");
    }
    return name;
  }

  /**
   * The page is kept as it was typed, and is read as a filter's is whenever the goal is counted.
   */
  private static String pagePattern(String page) {
    if (!page.startsWith("/")
        || CharMatcher.anyOf("?#").matchesAnyOf(page)
        || CharMatcher.is('*').countIn(page) > MAX_WILDCARDS) {
      throw Refusal.ofField(
          "page",
          "The page must be a path, such as \"/thanks\" or \"/blog/*\", with no query or fragment, and at most %d stars."
              .formatted(MAX_WILDCARDS));
    }
    return page;
  }
}
