package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Secrets;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores the links that create the first account or set a password. Each works once. */
public final class OneTimeLinks {
  /** This is the only place where the secret appears, since only its hash is stored. */
  public record IssuedLink(String secret, Instant expiresAt) {
    /** The secret goes in the fragment, where it reaches no server's log. */
    public String url(String baseUrl) {
      return baseUrl + "/welcome#" + secret;
    }
  }

  /** The account is null if the link creates the first one. */
  public record Purpose(@Nullable Account account) {}

  public static final Duration SETUP_LIFE = Duration.ofHours(24);
  private static final Duration PASSWORD_LIFE = Duration.ofDays(7);

  private static final String DELETE_SUPERSEDED =
      "DELETE FROM one_time_links WHERE account_id = $1 OR expires_at <= $2";
  private static final String ISSUE =
      """
      INSERT INTO one_time_links (account_id, secret_hash, expires_at) SELECT $1::bigint, $2, $3
      WHERE CASE WHEN $1::bigint IS NULL THEN NOT EXISTS (SELECT FROM accounts)
                 ELSE EXISTS (SELECT FROM accounts WHERE id = $1) END
      """;
  private static final String FIND =
      """
      SELECT %s FROM one_time_links LEFT JOIN accounts ON accounts.id = account_id
      WHERE secret_hash = $1 AND expires_at > $2
      """
          .formatted(Account.COLUMNS);
  private static final String SPEND =
      """
      DELETE FROM one_time_links
      WHERE secret_hash = $1 AND expires_at > $2 AND account_id IS NOT DISTINCT FROM $3
      """;

  private final Database database;
  private final Accounts accounts;
  private final Clock clock;

  public OneTimeLinks(Database database, Clock clock) {
    this.database = database;
    this.accounts = new Accounts(database, clock);
    this.clock = clock;
  }

  /** Gives nothing once there is an account. */
  public Future<Optional<IssuedLink>> issueForSetup() {
    return issue(null, SETUP_LIFE);
  }

  /** The account's earlier link stops working. Gives nothing if there is no such account. */
  public Future<Optional<IssuedLink>> issueForPassword(long accountId) {
    return issue(accountId, PASSWORD_LIFE);
  }

  /** Fails unless the link still works. */
  public Future<Purpose> purpose(String secret) {
    Tuple link = Tuple.of(Secrets.hashParameter(secret), Sql.time(clock.instant()));
    return database
        .queryFirst(
            FIND, link, row -> new Purpose(row.getLong("id") == null ? null : Account.read(row)))
        .map(found -> found.orElseThrow(OneTimeLinks::unusableLink));
  }

  public Future<Account> createFirstAccount(
      String secret, String email, @Nullable String name, String passwordHash) {
    return spend(
        secret, null, transaction -> accounts.insert(transaction, email, name, true, passwordHash));
  }

  /** Ends all of the account's sign-ins. A null name leaves it as it is. */
  public Future<Account> setPassword(
      String secret, long accountId, @Nullable String name, String passwordHash) {
    return spend(
        secret,
        accountId,
        transaction -> Accounts.setPassword(transaction, accountId, name, passwordHash, null));
  }

  private Future<Optional<IssuedLink>> issue(@Nullable Long accountId, Duration life) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    var link = new IssuedLink(Secrets.newSecret(), now.plus(life));
    Tuple values =
        Tuple.of(accountId, Secrets.hashParameter(link.secret()), Sql.time(link.expiresAt()));
    return accounts.exclusively(
        transaction ->
            Sql.execute(transaction, DELETE_SUPERSEDED, Tuple.of(accountId, Sql.time(now)))
                .compose(deleted -> Sql.count(transaction, ISSUE, values))
                .map(stored -> stored == 0 ? Optional.empty() : Optional.of(link)));
  }

  private Future<Account> spend(
      String secret, @Nullable Long accountId, Function<SqlConnection, Future<Account>> use) {
    Tuple link = Tuple.of(Secrets.hashParameter(secret), Sql.time(clock.instant()), accountId);
    return accounts.exclusively(
        transaction ->
            Sql.count(transaction, SPEND, link)
                .expecting(Sql.require(deleted -> deleted > 0, unusableLink()))
                .compose(deleted -> use.apply(transaction)));
  }

  private static Problem unusableLink() {
    return new Problem(
        Problem.Code.NOT_FOUND,
        "This link has been used, has expired, or was not copied whole. Ask a server admin for"
            + " another; a server with no account writes one to setup-link in its data folder when it starts.");
  }
}
