package dev.stackroll.catalog;

import dev.stackroll.model.Scope;
import dev.stackroll.model.Text;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Says what the bearer of a secret may do.
 *
 * @param projectIds empty for an admin, who has every project
 */
public record Token(long id, String name, Role role, List<Long> projectIds, Instant createdAt) {
  /** Each role may do all that the ones before it may. */
  public enum Role {
    READ,
    MANAGE,
    ADMIN;

    /** The API and the store both use this spelling. */
    public String key() {
      return Text.lower(name());
    }

    public static Optional<Role> parse(String text) {
      return Arrays.stream(values()).filter(role -> role.name().equalsIgnoreCase(text)).findFirst();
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
