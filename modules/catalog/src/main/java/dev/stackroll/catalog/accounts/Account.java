package dev.stackroll.catalog.accounts;

import dev.stackroll.postgres.Sql;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person who uses the dashboard.
 *
 * @param email in lower case
 * @param name the email up to its at sign, if the person has given none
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
    String email = row.getString("email");
    String name = row.getString("name");
    return new Account(
        row.getLong("id"),
        email,
        name.isEmpty() ? email.substring(0, email.indexOf('@')) : name,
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
