package dev.stackroll.api.access;

import dev.stackroll.api.Refusal;
import dev.stackroll.catalog.accounts.ProjectRole;
import dev.stackroll.catalog.accounts.SignIn;
import dev.stackroll.catalog.accounts.Token;
import dev.stackroll.model.ProjectScope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says what a request has been admitted to.
 *
 * @param role is null for a key, and on a route that needs no credential. An account has ADMIN if
 *     it is a server admin, and READ otherwise.
 * @param scope the projects in which the caller has what the route needs
 * @param rate is null unless a key submits
 * @param signIn is null unless a cookie was presented
 */
public record Caller(
    Token.@Nullable Role role,
    ProjectScope scope,
    @Nullable KeyRate rate,
    @Nullable SignIn signIn) {
  public static final Caller ANONYMOUS = new Caller(null, new ProjectScope(List.of()));

  Caller(Token.@Nullable Role role, ProjectScope scope) {
    this(role, scope, null, null);
  }

  static Caller of(SignIn signIn) {
    Token.Role role = signIn.account().serverAdmin() ? Token.Role.ADMIN : Token.Role.READ;
    return new Caller(role, signIn.scope(ProjectRole.VIEWER), null, signIn);
  }

  public Caller within(ProjectScope narrower) {
    return new Caller(role, narrower, rate, signIn);
  }

  /** The project must be one that the caller can see. */
  public ProjectRole roleIn(long projectId) {
    if (has(Token.Role.MANAGE)) {
      return ProjectRole.ADMIN;
    }
    return signIn == null
        ? ProjectRole.VIEWER
        : signIn.roles().getOrDefault(projectId, ProjectRole.VIEWER);
  }

  /** Fails with the reason if the caller's role, in a project that they can see, falls short. */
  public void require(ProjectRole wanted, long projectId) {
    ProjectRole held = roleIn(projectId);
    if (!held.includes(wanted)) {
      throw Refusal.forbidden(
          signIn == null
              ? "This token's role is read. Use one with the role manage."
              : "Your role in this project is %s, and this needs the role %s. Ask one of its admins."
                  .formatted(held.key(), wanted.key()));
    }
  }

  /** Counts a post's events against its key's rate. */
  public void spend(int events) {
    if (rate != null) {
      rate.spend(events);
    }
  }

  boolean has(Token.Role wanted) {
    return role != null && role.includes(wanted);
  }

  /** The result is empty unless the scope is exactly one project. */
  public Optional<Long> onlyProject() {
    List<Long> ids = scope.projectIds();
    return ids != null && ids.size() == 1 ? Optional.of(ids.get(0)) : Optional.empty();
  }
}
