package dev.stackroll.catalog.accounts;

import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Stores who has which role in each project. */
public record ProjectMembers(Database database) {
  public record Member(Account account, ProjectRole role) {}

  private static final String LIST =
      "SELECT %s, role FROM members JOIN accounts ON id = account_id WHERE project_id = $1 ORDER BY email"
          .formatted(Account.COLUMNS);
  private static final String LOCK =
      """
      SELECT role FROM members JOIN accounts ON id = account_id
      WHERE project_id = $1 AND email = $2 FOR KEY SHARE OF accounts FOR UPDATE OF members
      """;
  private static final String PUT =
      """
      WITH put AS (
        INSERT INTO members (project_id, account_id, role)
        SELECT $1, id, $3 FROM accounts WHERE email = $2 FOR KEY SHARE
        ON CONFLICT (account_id, project_id) DO UPDATE SET role = excluded.role
        RETURNING account_id, role)
      SELECT %s, role FROM put JOIN accounts ON id = account_id
      """
          .formatted(Account.COLUMNS);
  private static final String REMOVE =
      "DELETE FROM members WHERE project_id = $1 AND account_id = $2 RETURNING role";

  /** Lists the members in order of email. */
  public Future<List<Member>> list(long projectId) {
    return database.query(LIST, Tuple.of(projectId), ProjectMembers::read);
  }

  /**
   * Sets a role. Gives nothing if no account has the email.
   *
   * @param check sees the role that is replaced, if any; if it throws, nothing changes
   */
  public Future<Optional<Member>> put(
      long projectId, String email, ProjectRole role, Consumer<Optional<ProjectRole>> check) {
    // Changes take turns, because a person with no role has no row to lock.
    return database.exclusively(
        "members",
        transaction ->
            Sql.queryFirst(transaction, LOCK, Tuple.of(projectId, email), ProjectMembers::role)
                .compose(
                    former -> {
                      check.accept(former);
                      Tuple values = Tuple.of(projectId, email, role.key());
                      return Sql.queryFirst(transaction, PUT, values, ProjectMembers::read);
                    }));
  }

  /** Gives the role that the account had, if any. */
  public Future<Optional<ProjectRole>> remove(long projectId, long accountId) {
    return database.queryFirst(REMOVE, Tuple.of(projectId, accountId), ProjectMembers::role);
  }

  private static Member read(Row row) {
    return new Member(Account.read(row), role(row));
  }

  private static ProjectRole role(Row row) {
    return ProjectRole.parse(row.getString("role")).orElseThrow();
  }
}
