package dev.stackroll.catalog.accounts;

import dev.stackroll.model.Keyed;
import dev.stackroll.model.ProjectScope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Says what the bearer of a secret may do.
 *
 * @param projectIds empty for an admin, who has every project
 */
public record Token(long id, String name, Role role, List<Long> projectIds, Instant createdAt) {
  /** Each role may do all that the ones before it may. */
  public enum Role implements Keyed {
    READ,
    MANAGE,
    ADMIN;

    public static Optional<Role> parse(String text) {
      return Keyed.find(values(), text);
    }

    public boolean includes(Role other) {
      return compareTo(other) >= 0;
    }
  }

  public Token {
    projectIds = List.copyOf(projectIds);
  }

  public ProjectScope scope() {
    return role == Role.ADMIN ? ProjectScope.ALL : new ProjectScope(projectIds);
  }
}
