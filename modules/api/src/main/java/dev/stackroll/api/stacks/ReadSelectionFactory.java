package dev.stackroll.api.stacks;

import dev.stackroll.api.NotFound;
import dev.stackroll.api.access.Caller;
import dev.stackroll.api.operation.Call;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks up what reads of stacks and events need beside their parameters. */
public record ReadSelectionFactory(Projects projects, Stacks stacks, Clock clock) {
  /** Selects among all the projects that the caller may read. */
  public Future<ReadSelection> of(Caller caller, SelectionParameters asked) {
    return select(caller, null, asked);
  }

  public Future<ReadSelection> within(Stack stack, SelectionParameters asked) {
    return select(Caller.ANONYMOUS.within(ProjectScope.of(stack.projectId())), stack.id(), asked);
  }

  /** Finds the stack that the path names, if the caller may read it. */
  public Future<Stack> stackInPath(Call call) {
    String id = call.pathParameter("id");
    ProjectScope scope = call.caller().scope();
    return stacks
        .find(List.of(id))
        .map(found -> found.stream().filter(stack -> scope.covers(stack.projectId())).findFirst())
        .map(NotFound.ifEmpty("stack", id));
  }

  /** Turns each row of a page into a reply that also names the row's project. */
  public <T, R> Future<Page<R>> withProjects(
      Page<T> page, Function<T, Long> projectId, BiFunction<T, Project, R> reply) {
    Map<Long, Future<Project>> byId = new HashMap<>();
    List<Future<R>> rows = new ArrayList<>();
    for (T row : page.rows()) {
      Future<Project> project = byId.computeIfAbsent(projectId.apply(row), this::project);
      rows.add(project.map(found -> reply.apply(row, found)));
    }
    return Future.all(rows).map(all -> page.withRows(all.<R>list()));
  }

  private Future<ReadSelection> select(
      Caller caller, @Nullable String stackId, SelectionParameters asked) {
    String time = asked.time().time();
    Instant now = clock.instant();
    return zone(caller, asked.time().zone().named())
        .map(zone -> new ReadSelection(caller.scope(), stackId, asked.filter(), time, zone, now));
  }

  private Future<ZoneId> zone(Caller caller, Optional<ZoneId> named) {
    return named.isPresent() || caller.onlyProject().isEmpty()
        ? Future.succeededFuture(named.orElse(ZoneOffset.UTC))
        : project(caller.onlyProject().get()).map(Project::timeZone);
  }

  private Future<Project> project(long id) {
    return projects.find(id).map(NotFound.ifEmpty("project", id));
  }
}
