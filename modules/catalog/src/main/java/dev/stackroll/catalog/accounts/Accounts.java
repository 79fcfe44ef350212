package dev.stackroll.catalog.accounts;

import static dev.stackroll.model.Problem.Code.CONFLICT;
import static dev.stackroll.model.Problem.Code.UNAUTHENTICATED;

import com.google.common.base.Strings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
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
public record Accounts(Database database, Clock clock) {
  /** Accounts are bounded because one reply lists them all. */
  private static final int MAX_ACCOUNTS = 10_000;

  private static final String SELECT = "SELECT " + Account.COLUMNS + " FROM accounts";
  private static final String RETURNING = " RETURNING " + Account.COLUMNS;

  /** Any new account also deletes the setup link, which stays gone if the account is removed. */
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

  /** The new account has no password until a one-time link sets one. */
  public Future<Account> create(String email, @Nullable String name, boolean serverAdmin) {
    String full = "A server has at most %d accounts. Remove one first.".formatted(MAX_ACCOUNTS);
    return exclusively(
        transaction ->
            Sql.count(transaction, "SELECT FROM accounts", Tuple.tuple())
                .expecting(Sql.require(count -> count < MAX_ACCOUNTS, new Problem(CONFLICT, full)))
                .compose(count -> insert(transaction, email, name, serverAdmin, null)));
  }

  /** Lists the oldest first. */
  public Future<List<Account>> list() {
    return database.query(SELECT + " ORDER BY id", Tuple.tuple(), Account::read);
  }

  public Future<Optional<Account>> findByEmail(String email) {
    return database.queryFirst(SELECT + " WHERE email = $1", Tuple.of(email), Account::read);
  }

  public Future<Boolean> isEmpty() {
    return database.count("SELECT FROM accounts LIMIT 1", Tuple.tuple()).map(rows -> rows == 0);
  }

  /**
   * A null leaves its field as it is, and an empty name removes the name. Gives nothing if there is
   * no such account.
   *
   * @param check sees the account before the change; if it throws, nothing changes
   */
  public Future<Optional<Account>> change(
      long id, @Nullable String name, @Nullable Boolean serverAdmin, Consumer<Account> check) {
    Tuple values = Tuple.of(id, name, serverAdmin);
    boolean demotes = Boolean.FALSE.equals(serverAdmin);
    return exclusively(
        transaction ->
            Sql.query(transaction, SELECT + " WHERE id = $1", Tuple.of(id), Account::read)
                .compose(
                    found -> {
                      found.forEach(check);
                      return demotes
                          ? requireNotLastAdmin(transaction, id)
                          : Future.succeededFuture();
                    })
                .compose(allowed -> Sql.queryFirst(transaction, CHANGE, values, Account::read)));
  }

  /** Gives nothing if there was no such account. */
  public Future<Optional<Account>> remove(long id) {
    String sql = "DELETE FROM accounts WHERE id = $1" + RETURNING;
    return exclusively(
        transaction ->
            requireNotLastAdmin(transaction, id)
                .compose(allowed -> Sql.queryFirst(transaction, sql, Tuple.of(id), Account::read)));
  }

  /** Ends every sign-in of the account but this one. */
  public Future<Void> changePassword(SignIn signIn, String passwordHash) {
    return whilePasswordIsUnchanged(
            signIn.account(),
            transaction ->
                setPassword(transaction, signIn.account().id(), null, passwordHash, signIn.id()))
        .mapEmpty();
  }

  /** Changes take turns across all nodes, since rules such as "one admin remains" span rows. */
  <T> Future<T> exclusively(Function<SqlConnection, Future<T>> work) {
    return database.exclusively("accounts", work);
  }

  /** Checking a password takes long enough for a reset to come between the check and its use. */
  <T> Future<T> whilePasswordIsUnchanged(Account checked, Function<SqlConnection, Future<T>> work) {
    String sql = "SELECT FROM accounts WHERE id = $1 AND password_hash = $2";
    var refusal =
        new Problem(UNAUTHENTICATED, "The account's password has just changed. Sign in again.");
    return exclusively(
        transaction ->
            Sql.count(transaction, sql, Tuple.of(checked.id(), checked.passwordHash()))
                .expecting(Sql.require(found -> found > 0, refusal))
                .compose(found -> work.apply(transaction)));
  }

  Future<Account> insert(
      SqlConnection transaction,
      String email,
      @Nullable String name,
      boolean serverAdmin,
      @Nullable String passwordHash) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Tuple values =
        Tuple.of(email, Strings.nullToEmpty(name), serverAdmin, passwordHash, Sql.time(now));
    String taken = "There is already an account for %s. Use it, or another email.";
    var refusal = new Problem(CONFLICT, taken.formatted(Text.quoted(email)));
    return Sql.queryFirst(transaction, INSERT, values, Account::read)
        .map(created -> created.orElseThrow(() -> refusal));
  }

  /** Also ends other sign-ins and links, to shut out whoever knew the former password. */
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

  private static Future<List<Long>> requireNotLastAdmin(SqlConnection transaction, long id) {
    String sql = "SELECT id FROM accounts WHERE server_admin LIMIT 2";
    String last = "This is the last server admin. Make another account one first.";
    return Sql.query(transaction, sql, Tuple.tuple(), row -> row.getLong(0))
        .expecting(Sql.require(admins -> !admins.equals(List.of(id)), new Problem(CONFLICT, last)));
  }
}
