package dev.stackroll.catalog;

import dev.stackroll.model.Keyed;
import dev.stackroll.model.Scope;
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

  public Scope scope() {
    return role == Role.ADMIN ? Scope.ALL : new Scope(projectIds);
  }
}
