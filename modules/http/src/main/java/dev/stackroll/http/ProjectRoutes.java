package dev.stackroll.http;

import static dev.stackroll.http.Route.API;
import static dev.stackroll.http.Route.PROJECT_API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.Token;
import dev.stackroll.filter.Zones;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;

/** Creates and shows projects. */
final class ProjectRoutes {
  private final Projects projects;
  private final Reads reads;

  ProjectRoutes(Backend backend) {
    this.projects = backend.projects();
    this.reads = new Reads(backend);
  }

  List<Route> routes() {
    return List.of(
        Route.post(API + "/projects", Need.ADMIN, this::create),
        Route.get(API + "/projects", Need.READ, this::list),
        Route.get(PROJECT_API, Need.READ, this::show));
  }

  private Future<Reply> create(Call call) {
    return call.form("name", "time_zone")
        .compose(
            form ->
                projects.create(
                    form.name(), timeZone(form.optionalText("time_zone").orElse("UTC"))))
        .map(
            project ->
                Reply.json(201, view(call, project))
                    .withHeader("Location", call.baseUrl() + API + "/projects/" + project.id()));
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
    return reads
        .project(call.caller().onlyProject().orElseThrow())
        .map(project -> Reply.ok(view(call, project)));
  }

  /** Whoever may only read is shown no key, since a key writes. */
  private static ObjectNode view(Call call, Project project) {
    ObjectNode json =
        Json.object()
            .put("id", Long.toString(project.id()))
            .put("name", project.name())
            .put("time_zone", project.timeZone().getId());
    if (call.caller().has(Token.Role.MANAGE)) {
      String withKey = call.baseUrl().replaceFirst("://", "://" + project.key() + "@");
      json.put("key", project.key())
          .put("server_key", project.serverKey())
          .put("dsn", withKey + "/" + project.id());
    }
    return json;
  }
}
