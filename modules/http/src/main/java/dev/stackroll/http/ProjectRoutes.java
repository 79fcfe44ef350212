package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.filter.Zones;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Creates, shows and renames projects, and replaces their keys. */
final class ProjectRoutes {
  static final String[] NEW_FIELDS = {"name", "time_zone"};

  private final Backend backend;
  private final Projects projects;

  ProjectRoutes(Backend backend) {
    this.backend = backend;
    this.projects = backend.projects();
  }

  List<Route> routes() {
    return List.of(
        Route.post(API + "/projects", Need.ADMIN, this::create),
        Route.get(API + "/projects", Need.READ, this::list),
        Route.get(PROJECT_API, Need.READ, this::show),
        Route.patch(PROJECT_API, Need.MANAGE, this::rename),
        Route.post(PROJECT_API + "/rotate-key", Need.MANAGE, this::rotateKey));
  }

  private Future<Reply> create(Call call) {
    return call.form(NEW_FIELDS)
        .compose(form -> make(form, projects::create))
        .map(
            project ->
                Reply.json(201, view(call, project))
                    .withHeader("Location", call.baseUrl() + API + "/projects/" + project.id()));
  }

  static Future<Project> make(Form form, BiFunction<String, ZoneId, Future<Project>> maker) {
    return maker.apply(form.name(), timeZone(form.optionalText("time_zone").orElse("UTC")));
  }

  static ZoneId timeZone(String name) {
    try {
      return Zones.parse(name, null).orElseThrow();
    } catch (Problem unknown) {
      throw Refusal.ofField("time_zone", unknown.getMessage());
    }
  }

  private Future<Reply> list(Call call) {
    return projects.list(call.scope()).map(all -> Reply.list(all, project -> view(call, project)));
  }

  private Future<Reply> show(Call call) {
    return backend.project(call.projectId()).map(project -> Reply.ok(view(call, project)));
  }

  private Future<Reply> rename(Call call) {
    return Edit.read(call, "name")
        .compose(
            edit ->
                projects.rename(
                    call.projectId(),
                    edit.form().name(),
                    stored -> edit.requireUnchanged(view(call, stored))))
        .map(changed -> changedView(call, changed));
  }

  private Future<Reply> rotateKey(Call call) {
    return call.form("key")
        .compose(
            form ->
                switch (form.optionalText("key").orElse("")) {
                  case "key" -> projects.rotateKey(call.projectId());
                  case "server_key" -> projects.rotateServerKey(call.projectId());
                  default ->
                      throw Refusal.ofField("key", "Say which key to replace: key or server_key.");
                })
        .map(changed -> changedView(call, changed));
  }

  private static Reply changedView(Call call, Optional<Project> changed) {
    return Reply.ok(
        view(call, changed.orElseThrow(() -> Missing.project(call.pathParameter("project")))));
  }

  private static ObjectNode view(Call call, Project project) {
    return view(call.caller(), call.baseUrl(), project);
  }

  /** Whoever may only read is shown no key, since a key writes. A DSN needs the server's URL. */
  static ObjectNode view(Caller caller, @Nullable String baseUrl, Project project) {
    ProjectRole role = caller.roleIn(project.id());
    ObjectNode json =
        Json.object()
            .put("id", Long.toString(project.id()))
            .put("name", project.name())
            .put("time_zone", project.timeZone().getId())
            .put("role", role.key());
    if (role.includes(ProjectRole.MEMBER)) {
      json.put("key", project.key());
      if (baseUrl != null) {
        json.put(
            "dsn", baseUrl.replaceFirst("://", "://" + project.key() + "@") + "/" + project.id());
      }
    }
    if (role.includes(ProjectRole.ADMIN)) {
      json.put("server_key", project.serverKey());
    }
    return json;
  }
}
