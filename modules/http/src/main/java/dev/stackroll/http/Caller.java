package dev.stackroll.http;

import dev.stackroll.catalog.Token;
import dev.stackroll.model.Scope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a request has been admitted to.
 *
 * @param role null for a key, and on a route that needs no credential
 * @param rate null unless a key submits
 */
record Caller(Token.@Nullable Role role, Scope scope, @Nullable KeyRate rate) {
  static final Caller ANONYMOUS = new Caller(null, new Scope(List.of()));

  Caller(Token.@Nullable Role role, Scope scope) {
    this(role, scope, null);
  }

  /** Counts a post's events against its key's rate. */
  void spend(int events) {
    if (rate != null) {
      rate.spend(events);
    }
  }

  boolean has(Token.Role wanted) {
    return role != null && role.includes(wanted);
  }

  /** The project's id, if the scope is exactly one project. */
  Optional<Long> onlyProject() {
    List<Long> ids = scope.projectIds();
    return ids != null && ids.size() == 1 ? Optional.of(ids.get(0)) : Optional.empty();
  }
}
