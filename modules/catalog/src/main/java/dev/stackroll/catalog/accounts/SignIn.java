package dev.stackroll.catalog.accounts;

import com.google.common.collect.Maps;
import dev.stackroll.model.ProjectScope;
import java.util.List;
import java.util.Map;

/**
 * One browser's sign-in, with the current state of its account.
 *
 * @param roles by project id; a server admin needs none
 */
public record SignIn(long id, Account account, Map<Long, ProjectRole> roles) {
  public SignIn {
    roles = Map.copyOf(roles);
  }

  /** Gives the projects in which the account has at least this role. */
  public ProjectScope scope(ProjectRole least) {
    return account.serverAdmin()
        ? ProjectScope.ALL
        : new ProjectScope(
            List.copyOf(Maps.filterValues(roles, role -> role.includes(least)).keySet()));
  }
}
