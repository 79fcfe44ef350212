package dev.stackroll.http;

import static dev.stackroll.http.Route.API;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.Token;
import dev.stackroll.catalog.Token.Role;
import dev.stackroll.catalog.Tokens;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Json;
import dev.stackroll.model.Scope;
import io.vertx.core.Future;
import java.util.List;
import java.util.TreeSet;

/** Issues, lists and revokes tokens. */
final class TokenRoutes {
  private final Tokens tokens;
  private final Projects projects;

  TokenRoutes(Backend backend) {
    this.tokens = backend.tokens();
    this.projects = backend.projects();
  }

  List<Route> routes() {
    return List.of(
        Route.post(API + "/tokens", Need.ADMIN, this::issue),
        Route.get(API + "/tokens", Need.ADMIN, this::list),
        Route.delete(API + "/tokens/:id", Need.ADMIN, this::revoke));
  }

  private Future<Reply> issue(Call call) {
    return call.form("name", "role", "projects")
        .compose(this::issue)
        .map(issued -> Reply.json(201, view(issued.token()).put("token", issued.secret())));
  }

  private Future<Tokens.Issued> issue(Form form) {
    String name = form.name();
    Role role =
        form.optionalText("role")
            .flatMap(Role::parse)
            .orElseThrow(() -> Refusal.ofField("role", "The role must be read, manage or admin."));
    List<Long> projectIds = form.ids("projects");
    if (projectIds.isEmpty() != (role == Role.ADMIN)) {
      throw Refusal.ofField(
          "projects",
          role == Role.ADMIN
              ? "An admin token covers every project. Leave out projects, or use another role."
              : "A %s token needs the ids of its projects, such as [\"1\"].".formatted(role.key()));
    }
    return requireProjects(projectIds).compose(exist -> tokens.issue(name, role, projectIds));
  }

  private Future<Void> requireProjects(List<Long> ids) {
    return projects
        .list(new Scope(ids))
        .compose(
            found -> {
              var unknown = new TreeSet<>(ids);
              found.forEach(project -> unknown.remove(project.id()));
              return unknown.isEmpty()
                  ? Future.succeededFuture()
                  : Future.failedFuture(
                      Refusal.ofField(
                          "projects",
                          "There is no project %d. /api/v2/projects lists those that exist."
                              .formatted(unknown.first())));
            });
  }

  private Future<Reply> list(Call call) {
    return tokens.list().map(all -> Reply.list(all, TokenRoutes::view));
  }

  private Future<Reply> revoke(Call call) {
    long id = call.numericId("id", "token");
    return tokens
        .revoke(id)
        .compose(
            existed ->
                existed
                    ? Future.succeededFuture(Reply.noContent())
                    : Future.failedFuture(Missing.of("token", Long.toString(id))));
  }

  private static ObjectNode view(Token token) {
    ObjectNode json =
        Json.object()
            .put("id", Long.toString(token.id()))
            .put("name", token.name())
            .put("role", token.role().key());
    token.projectIds().stream().map(String::valueOf).forEach(json.putArray("projects")::add);
    return json.put("created_utc", token.createdAt().toString());
  }
}
