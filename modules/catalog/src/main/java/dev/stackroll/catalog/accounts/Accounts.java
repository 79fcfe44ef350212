package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, finds, changes and removes accounts. Emails are given in lower case. */
public final class Accounts {
  /** They are listed in one reply. */
  private static final int MAX_ACCOUNTS = 10_000;

  private static final String SELECT = "SELECT " + Account.COLUMNS + " FROM accounts";
  private static final String RETURNING = " RETURNING " + Account.COLUMNS;

  /** Any account ends the setup, even if it is later removed. */
  private static final String INSERT =
      """
      WITH spent AS (DELETE FROM one_time_links WHERE account_id IS NULL)
      INSERT INTO accounts (email, name, server_admin, password_hash, created_at)
      VALUES ($1, $2, $3, $4, $5) ON CONFLICT (email) DO NOTHING
      """
          + RETURNING;

  private static final String CHANGE =
      "UPDATE accounts SET name = coalesce($2, name), server_admin = coalesce($3, server_admin)"
          + " WHERE id = $1"
          + RETURNING;

  private static final String SET_PASSWORD =
      """
      WITH spent AS (DELETE FROM one_time_links WHERE account_id = $1),
           ended AS (DELETE FROM sign_ins WHERE account_id = $1 AND id IS DISTINCT FROM $3)
      UPDATE accounts SET password_hash = $2, name = coalesce($4, name) WHERE id = $1
      """
          + RETURNING;

  private final Database database;
  private final Clock clock;

  public Accounts(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** It has no password yet. */
  public Future<Account> create(String email, String name, boolean serverAdmin) {
    return exclusively(
        transaction ->
            Sql.query(
                    transaction,
                    "SELECT count(*) FROM accounts",
                    Tuple.tuple(),
                    row -> row.getLong(0))
                .compose(
                    count -> {
                      if (count.get(0) >= MAX_ACCOUNTS) {
                        throw new Problem(
                            Problem.Code.CONFLICT,
                            "A server has at most %d accounts. Remove one first."
                                .formatted(MAX_ACCOUNTS));
                      }
                      return insert(transaction, email, name, serverAdmin, null);
                    }));
  }

  /** Oldest first. */
  public Future<List<Account>> list() {
    return database.query(SELECT + " ORDER BY id", Tuple.tuple(), Account::read);
  }

  public Future<Optional<Account>> findByEmail(String email) {
    return database
        .query(SELECT + " WHERE email = $1", Tuple.of(email), Account::read)
        .map(Sql::first);
  }

  public Future<Boolean> isEmpty() {
    return database
        .query("SELECT FROM accounts LIMIT 1", Tuple.tuple(), row -> row)
        .map(List::isEmpty);
  }

  /**
   * A null leaves its field as it is. Empty if there is no such account.
   *
   * @param check sees the account before the change; if it throws, nothing changes
   */
  public Future<Optional<Account>> change(
      long id, @Nullable String name, @Nullable Boolean serverAdmin, Consumer<Account> check) {
    return exclusively(
        transaction ->
            Sql.query(transaction, SELECT + " WHERE id = $1", Tuple.of(id), Account::read)
                .compose(
                    found -> {
                      found.forEach(check);
                      return Boolean.FALSE.equals(serverAdmin)
                          ? requireNotLastAdmin(transaction, id).<Void>mapEmpty()
                          : Future.<Void>succeededFuture();
                    })
                .compose(
                    allowed ->
                        Sql.query(
                            transaction, CHANGE, Tuple.of(id, name, serverAdmin), Account::read))
                .map(Sql::first));
  }

  /** Empty if there was no such account. */
  public Future<Optional<Account>> remove(long id) {
    return exclusively(
        transaction ->
            requireNotLastAdmin(transaction, id)
                .compose(
                    allowed ->
                        Sql.query(
                            transaction,
                            "DELETE FROM accounts WHERE id = $1" + RETURNING,
                            Tuple.of(id),
                            Account::read))
                .map(Sql::first));
  }

  /** Ends every sign-in of the account but this one. */
  public Future<Void> changePassword(SignIn signIn, String passwordHash) {
    return whilePasswordIsUnchanged(
            signIn.account(),
            transaction ->
                setPassword(transaction, signIn.account().id(), null, passwordHash, signIn.id()))
        .mapEmpty();
  }

  /** One at a time, on any node, since rules such as "one admin remains" span rows. */
  <T> Future<T> exclusively(Function<SqlConnection, Future<T>> work) {
    return database.exclusively("accounts", work);
  }

  /** Checking a password takes long enough for a reset to come between the check and its use. */
  <T> Future<T> whilePasswordIsUnchanged(Account checked, Function<SqlConnection, Future<T>> work) {
    return exclusively(
        transaction ->
            Sql.query(
                    transaction,
                    "SELECT FROM accounts WHERE id = $1 AND password_hash = $2",
                    Tuple.of(checked.id(), checked.passwordHash()),
                    row -> row)
                .compose(
                    found -> {
                      if (found.isEmpty()) {
                        throw new Problem(
                            Problem.Code.UNAUTHENTICATED,
                            "The account's password has just changed. Sign in again.");
                      }
                      return work.apply(transaction);
                    }));
  }

  Future<Account> insert(
      SqlConnection transaction,
      String email,
      String name,
      boolean serverAdmin,
      @Nullable String passwordHash) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    return Sql.query(
            transaction,
            INSERT,
            Tuple.of(email, name, serverAdmin, passwordHash, Sql.time(now)),
            Account::read)
        .map(
            created ->
                Sql.first(created)
                    .orElseThrow(
                        () ->
                            new Problem(
                                Problem.Code.CONFLICT,
                                "There is already an account for %s. Use it, or another email."
                                    .formatted(Text.quoted(email)))));
  }

  /** Whoever knew the former password, or holds a link, is shut out. */
  static Future<Account> setPassword(
      SqlConnection transaction,
      long id,
      @Nullable String name,
      String passwordHash,
      @Nullable Long keptSignIn) {
    return Sql.query(
            transaction, SET_PASSWORD, Tuple.of(id, passwordHash, keptSignIn, name), Account::read)
        .map(changed -> changed.get(0));
  }

  private static Future<?> requireNotLastAdmin(SqlConnection transaction, long id) {
    return Sql.query(
            transaction,
            "SELECT id FROM accounts WHERE server_admin LIMIT 2",
            Tuple.tuple(),
            row -> row.getLong(0))
        .map(
            admins -> {
              if (admins.equals(List.of(id))) {
                throw new Problem(
                    Problem.Code.CONFLICT,
                    "This is the last server admin. Make another account one first.");
              }
              return admins;
            });
  }
}
