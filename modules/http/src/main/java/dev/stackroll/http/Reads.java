package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.INVALID_REQUEST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import dev.stackroll.model.Stack;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.ListQuery.Extra;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Selection;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the read routes share: their parameters as queries, and the records that they look up. */
final class Reads {
  private static final int DEFAULT_LIMIT = 10;
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  /** What to ask of the ranking in place of each older mode. */
  private static final Map<String, String> RETIRED_MODES =
      Map.of(
          "stack_frequent", "sort=-total",
          "stack_recent", "sort=-last_occurrence",
          "stack_users", "sort=-users",
          "stack_new", "the filter first_occurrence:[A TO B] and sort=-first_occurrence");

  private final Backend backend;

  Reads(Backend backend) {
    this.backend = backend;
  }

  /** The call's filter and time, over all of its scope. */
  Future<Selection> selection(Call call) {
    return selection(call.caller(), call.parameters());
  }

  Future<Selection> selection(Caller caller, Parameters parameters) {
    return selection(parameters, caller, null, filter(parameters));
  }

  /** The call's time, with a filter that the route has made. */
  Future<Selection> selection(Call call, String filter) {
    return selection(call.parameters(), call.caller(), null, filter);
  }

  /** The call's filter and time, within one stack. */
  Future<Selection> selection(Call call, Stack stack) {
    var narrowed = new Caller(call.caller().role(), Scope.of(stack.projectId()));
    return selection(call.parameters(), narrowed, stack.id(), filter(call.parameters()));
  }

  private Future<Selection> selection(
      Parameters parameters, Caller caller, @Nullable String stackId, String filter) {
    String time = parameters.find("time").orElse("");
    Instant now = backend.clock().instant();
    return zone(parameters, caller)
        .map(zone -> new Selection(caller.scope(), stackId, filter, time, zone, now));
  }

  private static String filter(Parameters parameters) {
    return parameters.find("filter").orElse("");
  }

  private Future<ZoneId> zone(Parameters parameters, Caller caller) {
    Optional<ZoneId> asked = Optional.ofNullable(parameters.zone());
    if (asked.isPresent() || caller.onlyProject().isEmpty()) {
      return Future.succeededFuture(asked.orElse(ZoneOffset.UTC));
    }
    return backend.project(caller.onlyProject().get()).map(Project::timeZone);
  }

  static ListQuery listQuery(Parameters parameters, Selection selection, Extra... always) {
    if (parameters.find("page").isPresent()) {
      throw new Problem(
          INVALID_REQUEST,
          "Lists are not paged by number. Leave out page, and follow the Link header, whose URLs"
              + " carry the cursors before and after.");
    }
    Set<Extra> extras = new HashSet<>(List.of(always));
    if (wantsTotal(parameters)) {
      extras.add(Extra.TOTAL);
    }
    return new ListQuery(
        selection,
        parameters.find("sort").orElse(""),
        limit(parameters, ListQuery.MAX_LIMIT),
        parameters.find("before").orElse(null),
        parameters.find("after").orElse(null),
        Set.copyOf(extras));
  }

  private static boolean wantsTotal(Parameters parameters) {
    Optional<String> include = parameters.find("include").map(String::strip);
    if (include.isPresent() && !include.get().equalsIgnoreCase("total")) {
      throw new Problem(
          INVALID_REQUEST,
          "%s cannot be included. Use include=total.".formatted(Text.quoted(include.get())));
    }
    return include.isPresent();
  }

  static int limit(Parameters parameters, int max) {
    String text = parameters.find("limit").orElse("0").strip();
    if (!INTEGER.matcher(text).matches()) {
      throw new Problem(
          INVALID_REQUEST,
          "The limit %s cannot be read. Give a whole number from 1 to %d."
              .formatted(Text.quoted(text), max));
    }
    // A double takes any number of digits, and is exact within the bounds.
    double asked = Double.parseDouble(text);
    return asked < 1 ? DEFAULT_LIMIT : (int) Math.min(asked, max);
  }

  /** Whether the call says {@code mode=summary}. Any other mode is refused. */
  static boolean wantsSummaries(Call call) {
    Optional<String> mode = call.parameters().find("mode").map(Text::lower);
    if (mode.isEmpty() || mode.get().equals("summary")) {
      return mode.isPresent();
    }
    String replacement = RETIRED_MODES.get(mode.get());
    throw new Problem(
        INVALID_REQUEST,
        replacement == null
            ? "The mode %s is unknown. Use summary, or none.".formatted(Text.quoted(mode.get()))
            : "There is no mode %s. Use /api/v2/stack-rollups with %s."
                .formatted(mode.get(), replacement));
  }

  /** The stack that the path names. */
  Future<Stack> stack(Call call) {
    String id = call.pathParameter("id");
    return backend
        .stacks()
        .find(List.of(id))
        .map(
            found ->
                found.stream()
                    .filter(stack -> call.scope().covers(stack.projectId()))
                    .findFirst()
                    .orElseThrow(() -> Missing.stack(id)));
  }

  /** Shows each row of a page together with its project. */
  <T> Future<Page<JsonNode>> withProjects(
      Page<T> page, Function<T, Long> projectId, BiFunction<T, Project, JsonNode> view) {
    Map<Long, Future<Project>> projects = new HashMap<>();
    List<Future<JsonNode>> rows = new ArrayList<>();
    for (T row : page.rows()) {
      Future<Project> project = projects.computeIfAbsent(projectId.apply(row), backend::project);
      rows.add(project.map(found -> view.apply(row, found)));
    }
    return Future.all(rows).map(all -> page.withRows(all.<JsonNode>list()));
  }
}
