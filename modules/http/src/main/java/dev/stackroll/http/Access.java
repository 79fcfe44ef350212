package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.FORBIDDEN;
import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;
import static java.nio.file.StandardOpenOption.READ;

import com.google.common.primitives.Longs;
import dev.stackroll.catalog.Projects;
import dev.stackroll.catalog.Secrets;
import dev.stackroll.catalog.Token.Role;
import dev.stackroll.catalog.Tokens;
import dev.stackroll.http.Route.Need;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.Scope;
import io.vertx.core.Future;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who is calling, whether they may use the route, and which projects they then see. */
final class Access {
  private final byte[] adminTokenHash;
  private final Tokens tokens;
  private final Projects projects;

  Access(String adminToken, Tokens tokens, Projects projects) {
    this.adminTokenHash = Secrets.hash(adminToken);
    this.tokens = tokens;
    this.projects = projects;
  }

  /**
   * Fails unless the secret meets the need.
   *
   * @param projectId as the path spells it, if the path names a project
   */
  Future<Caller> admit(Need need, Optional<String> secret, @Nullable String projectId) {
    if (need == Need.NOTHING) {
      return Future.succeededFuture(Caller.ANONYMOUS);
    }
    if (secret.isEmpty()) {
      String wanted = need.submits() ? "KEY" : "TOKEN";
      return Future.failedFuture(
          new Problem(
              UNAUTHENTICATED,
              "This route needs the header 'Authorization: Bearer %s'.".formatted(wanted)));
    }
    return identify(secret.get(), need)
        .map(caller -> authorise(caller, need, projectId != null))
        .compose(
            caller ->
                projectId == null ? Future.succeededFuture(caller) : narrow(caller, projectId));
  }

  private Future<Caller> identify(String secret, Need need) {
    if (MessageDigest.isEqual(Secrets.hash(secret), adminTokenHash)) {
      return Future.succeededFuture(new Caller(Role.ADMIN, Scope.ALL));
    }
    return projects
        .findByKey(secret)
        .compose(
            project ->
                project.isPresent()
                    ? Future.succeededFuture(holderOf(secret, project.get(), need))
                    : identifyToken(secret));
  }

  private static Caller holderOf(String key, Project project, Need need) {
    if (need == Need.SUBMIT_AS_SERVER && !key.equals(project.serverKey())) {
      throw new Problem(
          FORBIDDEN,
          "This route needs the project's server_key, since the caller names the visitor.");
    }
    return new Caller(null, Scope.of(project.id()));
  }

  private Future<Caller> identifyToken(String secret) {
    String unknown = "The key or token is unknown or revoked. Check that it was copied whole.";
    return tokens
        .findBySecret(secret)
        .map(found -> found.orElseThrow(() -> new Problem(UNAUTHENTICATED, unknown)))
        .map(token -> new Caller(token.role(), token.scope()));
  }

  private static Caller authorise(Caller caller, Need need, boolean namesProject) {
    if (caller.role() == null) {
      if (need.submits()) {
        return caller;
      }
      throw new Problem(FORBIDDEN, "A project's key only submits events. Use a token here.");
    }
    Role wanted =
        switch (need) {
          case NOTHING, READ -> Role.READ;
          case SUBMIT, SUBMIT_AS_SERVER, CONFIGURE_CLIENT, MANAGE -> Role.MANAGE;
          case ADMIN -> Role.ADMIN;
        };
    if (!caller.has(wanted)) {
      throw new Problem(
          FORBIDDEN,
          "This token's role is %s. Use one with the role %s."
              .formatted(caller.role().key(), wanted.key()));
    }
    if (need.submits() && !namesProject) {
      throw new Problem(
          FORBIDDEN,
          "A token does not say which project events are for. Use the project's key, or post to the"
              + " same route under /api/v2/projects/{id}.");
    }
    return caller;
  }

  /** A project outside the caller's scope gets the same answer as one that does not exist. */
  private Future<Caller> narrow(Caller caller, String projectId) {
    Long id = Longs.tryParse(projectId);
    Future<Optional<Project>> found =
        id != null && caller.scope().covers(id)
            ? projects.find(id)
            : Future.succeededFuture(Optional.empty());
    return found
        .map(project -> project.orElseThrow(() -> Missing.project(projectId)))
        .map(project -> new Caller(caller.role(), Scope.of(project.id())));
  }
}
