package dev.stackroll.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.stackroll.analytics.reports.Goal;
import dev.stackroll.analytics.reports.Goals;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Hit;
import io.vertx.core.Future;
import java.util.List;

/** Manages a project's goals. */
final class GoalRoutes {
  private static final String PATH = Route.PROJECT_API + "/goals";

  /** What a metric's key uses to part its names. */
  private static final CharMatcher KEY_SYNTAX = CharMatcher.anyOf(":@,()");

  /** Each makes the pattern costlier to match. */
  private static final int MAX_WILDCARDS = 8;

  private final Goals goals;

  GoalRoutes(Backend backend) {
    this.goals = new Goals(backend.database());
  }

  List<Route> routes() {
    return List.of(
        Route.get(PATH, Need.READ, this::list),
        Route.post(PATH, Need.CONTRIBUTE, this::create),
        Route.put(PATH + "/:goal", Need.CONTRIBUTE, this::replace),
        Route.delete(PATH + "/:goal", Need.CONTRIBUTE, this::delete));
  }

  private Future<Reply> list(Call call) {
    return goals.list(call.projectId()).map(all -> Reply.list(all, GoalRoutes::view));
  }

  private Future<Reply> create(Call call) {
    return read(call)
        .compose(goal -> goals.create(call.projectId(), goal))
        .map(stored -> Reply.json(201, view(stored)));
  }

  private Future<Reply> replace(Call call) {
    long id = id(call);
    return read(call)
        .compose(
            goal ->
                goals
                    .replace(call.projectId(), id, goal)
                    .map(
                        existed ->
                            ifFound(call, existed, Reply.ok(view(new Goal.Stored(id, goal))))));
  }

  private Future<Reply> delete(Call call) {
    return goals
        .delete(call.projectId(), id(call))
        .map(existed -> ifFound(call, existed, Reply.noContent()));
  }

  /** No goal has the id 0. */
  private static long id(Call call) {
    return requireNonNullElse(Longs.tryParse(call.pathParameter("goal")), 0L);
  }

  private static Reply ifFound(Call call, boolean found, Reply reply) {
    if (!found) {
      throw new Problem(
          Problem.Code.NOT_FOUND,
          "The project has no goal %s. Its /goals lists those that exist."
              .formatted(Text.quoted(call.pathParameter("goal"))));
    }
    return reply;
  }

  private static Future<Goal> read(Call call) {
    return call.form("name", "event", "page", "value")
        .map(
            form -> {
              if (!form.has("event") && !form.has("page")) {
                throw Refusal.ofField(
                    "event",
                    "A goal needs an event, such as \"signup\", or a page, such as \"/thanks\".");
              }
              return new Goal(
                  form.name(),
                  form.has("event") ? name(form, "event") : Hit.PAGEVIEW,
                  form.has("page") ? page(form) : null,
                  form.has("value") ? value(form) : null);
            });
  }

  private static String name(Form form, String field) {
    String name = form.text(field, Hit.MAX_NAME_LENGTH);
    if (name.startsWith("$") || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
      throw Refusal.ofField(
          field,
          "No tracked %s starts with $ or holds a control character. Give its name as it is stored."
              .formatted(field));
    }
    return name;
  }

  private static String value(Form form) {
    String name = name(form, "value");
    if (KEY_SYNTAX.matchesAnyOf(name)) {
      throw Refusal.ofField(
          "value",
          "A value with one of :@,() in its name cannot be added up. Track it under another name.");
    }
    return name;
  }

  /** A stored page has no slash at its end, so a goal with one would never be reached. */
  private static String page(Form form) {
    String page = form.text("page", Hit.MAX_DIMENSION_LENGTH);
    if (!page.startsWith("/")
        || CharMatcher.anyOf("?#").matchesAnyOf(page)
        || CharMatcher.is('*').countIn(page) > MAX_WILDCARDS) {
      throw Refusal.ofField(
          "page",
          "The page must be a path, such as \"/thanks\" or \"/blog/*\", with no query or fragment, and at most %d stars."
              .formatted(MAX_WILDCARDS));
    }
    return "/" + CharMatcher.is('/').trimTrailingFrom(page.substring(1));
  }

  private static ObjectNode view(Goal.Stored stored) {
    Goal goal = stored.goal();
    return Json.object()
        .put("id", Long.toString(stored.id()))
        .put("name", goal.name())
        .put("event", goal.event())
        .put("page", goal.page())
        .put("value", goal.value());
  }
}
