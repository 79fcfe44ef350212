package dev.stackroll.catalog.accounts;

import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person who uses the dashboard.
 *
 * @param email in lower case
 * @param passwordHash null until their invitation is taken up
 */
public record Account(
    long id,
    String email,
    String name,
    boolean serverAdmin,
    @Nullable String passwordHash,
    Instant createdAt) {
  static final String COLUMNS =
      "accounts.id, email, name, server_admin, password_hash, accounts.created_at";

  static Account read(Row row) {
    return new Account(
        row.getLong("id"),
        row.getString("email"),
        row.getString("name"),
        row.getBoolean("server_admin"),
        row.getString("password_hash"),
        Sql.instant(row, "created_at"));
  }

  /** Leaves out the password's hash, so that it is safe to log. */
  @Override
  public String toString() {
    return "Account " + id;
  }
}
