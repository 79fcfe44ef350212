package dev.stackroll.api.access;

import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;
import static java.nio.file.StandardOpenOption.READ;

import com.google.common.primitives.Longs;
import dev.stackroll.api.NotFound;
import dev.stackroll.api.Refusal;
import dev.stackroll.catalog.Secrets;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.accounts.SignIns;
import dev.stackroll.catalog.accounts.Token.Role;
import dev.stackroll.catalog.accounts.Tokens;
import dev.stackroll.catalog.projects.Projects;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Project;
import dev.stackroll.model.ProjectScope;
import io.vertx.core.Future;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who is calling, whether they may use the route, and which projects they then see. */
public final class AccessControl {
  private static final Caller OPERATOR = new Caller(Role.ADMIN, ProjectScope.ALL);

  private final byte[] adminTokenHash;
  private final Tokens tokens;
  private final Projects projects;
  private final SignIns signIns;

  /** The admin token is the operator's. It is in no store, and cannot be revoked. */
  public AccessControl(String adminToken, Tokens tokens, Projects projects, SignIns signIns) {
    this.adminTokenHash = Secrets.hash(adminToken);
    this.tokens = tokens;
    this.projects = projects;
    this.signIns = signIns;
  }

  /**
   * Fails unless the credential meets the need.
   *
   * @param projectId the id as the path spells it, or null if the path names no project
   */
  public Future<Caller> admit(
      Need need, Optional<Credential> credential, @Nullable String projectId) {
    if (need == Need.NOTHING) {
      return Future.succeededFuture(Caller.ANONYMOUS);
    }
    if (need == Need.ACCOUNT_IF_ANY) {
      return accountIfAny(credential);
    }
    if (credential.isEmpty()) {
      String header = "'Authorization: Bearer %s'".formatted(need.submits() ? "KEY" : "TOKEN");
      String hint =
          need == Need.ACCOUNT
              ? "This route is for people. Sign in first."
              : "This route needs the header %s.".formatted(header);
      return Future.failedFuture(new Problem(UNAUTHENTICATED, hint));
    }
    String secret = credential.get().secret();
    if (credential.get().isCookie()) {
      return admitAccount(need, secret, projectId);
    }
    return identify(secret, need)
        .map(caller -> authoriseKeyOrToken(caller, need, projectId != null))
        .compose(caller -> narrowToProject(caller, projectId));
  }

  /** Admits a key or token from the event bus, whose operations ask for a project themselves. */
  public Future<Caller> admitKeyOrToken(Need need, String secret, @Nullable String projectId) {
    return identify(secret, need)
        .map(caller -> authoriseKeyOrToken(caller, need, true))
        .compose(caller -> narrowToProject(caller, projectId));
  }

  /** Admits the program that embeds the server, which shows no credential. */
  public Future<Caller> admitOperator(@Nullable String projectId) {
    return narrowToProject(OPERATOR, projectId);
  }

  private Future<Caller> accountIfAny(Optional<Credential> credential) {
    return credential
        .filter(Credential::isCookie)
        .map(cookie -> signIns.find(cookie.secret()))
        .orElseGet(() -> Future.succeededFuture(Optional.empty()))
        .map(found -> found.map(Caller::of).orElse(Caller.ANONYMOUS));
  }

  /** An account's role depends on the project, so the project is found first. */
  private Future<Caller> admitAccount(Need need, String cookie, @Nullable String projectId) {
    String ended = "Your sign-in has ended. Sign in again.";
    return signIns
        .find(cookie)
        .map(found -> found.orElseThrow(() -> new Problem(UNAUTHENTICATED, ended)))
        .compose(
            signIn ->
                narrowToProject(Caller.of(signIn), projectId)
                    .map(caller -> authoriseAccount(caller, signIn, need, projectId != null)));
  }

  private static Caller authoriseAccount(
      Caller caller, SignIn signIn, Need need, boolean namesProject) {
    if (need == Need.ADMIN && !signIn.account().serverAdmin()) {
      throw Refusal.forbidden("Only a server admin may do this. Ask one.");
    }
    ProjectRole wanted =
        switch (need) {
          case NOTHING, ACCOUNT_IF_ANY, ACCOUNT, READ -> ProjectRole.VIEWER;
          case CONTRIBUTE -> ProjectRole.MEMBER;
          case MANAGE, GRANT, ADMIN -> ProjectRole.ADMIN;
          case SUBMIT, SUBMIT_AS_SERVER, CONFIGURE_CLIENT ->
              throw new IllegalArgumentException("No cookie submits");
        };
    if (!namesProject) {
      return caller.within(signIn.scope(wanted));
    }
    caller.require(wanted, caller.onlyProject().orElseThrow());
    return caller;
  }

  private Future<Caller> identify(String secret, Need need) {
    if (MessageDigest.isEqual(Secrets.hash(secret), adminTokenHash)) {
      return Future.succeededFuture(OPERATOR);
    }
    return projects
        .findByKey(secret)
        .compose(
            project ->
                project.isPresent()
                    ? Future.succeededFuture(holderOfKey(secret, project.get(), need))
                    : identifyToken(secret));
  }

  private static Caller holderOfKey(String key, Project project, Need need) {
    if (need == Need.SUBMIT_AS_SERVER && !key.equals(project.serverKey())) {
      throw Refusal.forbidden(
          "This route needs the project's server_key, since the caller names the visitor.");
    }
    return new Caller(null, ProjectScope.of(project.id()));
  }

  private Future<Caller> identifyToken(String secret) {
    String unknown = "The key or token is unknown or revoked. Check that it was copied whole.";
    return tokens
        .findBySecret(secret)
        .map(found -> found.orElseThrow(() -> new Problem(UNAUTHENTICATED, unknown)))
        .map(token -> new Caller(token.role(), token.scope()));
  }

  private static Caller authoriseKeyOrToken(Caller caller, Need need, boolean namesProject) {
    if (caller.role() == null) {
      if (need.submits()) {
        return caller;
      }
      throw Refusal.forbidden("A project's key only submits events. Use a token here.");
    }
    Role wanted =
        switch (need) {
          case NOTHING, ACCOUNT_IF_ANY, READ -> Role.READ;
          case ACCOUNT ->
              throw Refusal.forbidden("A token has no account. Sign in, and send no token.");
          case SUBMIT, SUBMIT_AS_SERVER, CONFIGURE_CLIENT, CONTRIBUTE, MANAGE -> Role.MANAGE;
          case GRANT, ADMIN -> Role.ADMIN;
        };
    if (!caller.has(wanted)) {
      throw Refusal.forbidden(
          "This token's role is %s. Use one with the role %s."
              .formatted(caller.role().key(), wanted.key()));
    }
    if (need.submits() && !namesProject) {
      throw Refusal.forbidden(
          "A token does not say which project events are for. Use the project's key, or post to the"
              + " same route under /api/v2/projects/{id}.");
    }
    return caller;
  }

  /** A project outside the caller's scope gets the same answer as one that does not exist. */
  private Future<Caller> narrowToProject(Caller caller, @Nullable String projectId) {
    if (projectId == null) {
      return Future.succeededFuture(caller);
    }
    Long id = Longs.tryParse(projectId);
    Future<Optional<Project>> found =
        id != null && caller.scope().covers(id)
            ? projects.find(id)
            : Future.succeededFuture(Optional.empty());
    return found
        .map(NotFound.ifEmpty("project", projectId))
        .map(project -> caller.within(ProjectScope.of(project.id())));
  }
}
