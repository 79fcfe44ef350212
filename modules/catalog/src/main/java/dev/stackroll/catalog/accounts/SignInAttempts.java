package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Secrets;
import dev.stackroll.catalog.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Throttles the guessing of passwords, over all nodes. An attempt is counted before its password is
 * checked, so that guesses sent together cannot pass the limits.
 */
public final class SignInAttempts {
  /** A limit is reached. The attempt was not counted, so asking again does not prolong the wait. */
  public static final class Throttled extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final long waitSeconds;

    private Throttled(long waitSeconds) {
      super(
          "There have been too many wrong passwords. Try again in %d s.".formatted(waitSeconds),
          null,
          false,
          false);
      this.waitSeconds = waitSeconds;
    }

    public long waitSeconds() {
      return waitSeconds;
    }
  }

  private record Earlier(
      boolean sameEmail, boolean sameSender, boolean ownersSender, Instant expiresAt) {}

  private static final Duration WINDOW = Duration.ofMinutes(5);

  /** Well below the limit of an email, so that one stranger cannot lock its owner out. */
  private static final int MAX_PER_EMAIL_AND_SENDER = 5;

  /** Does not bind the address that last signed in, so many strangers cannot either. */
  private static final int MAX_PER_EMAIL = 20;

  private static final int MAX_PER_SENDER = 30;

  private static final String EARLIER =
      """
      WITH expired AS (DELETE FROM sign_in_attempts WHERE expires_at <= $3)
      SELECT email_hash = $1, sender_hash = $2,
             EXISTS (SELECT FROM accounts WHERE email = $4 AND last_sender = $2), expires_at
      FROM sign_in_attempts WHERE (email_hash = $1 OR sender_hash = $2) AND expires_at > $3
      ORDER BY expires_at DESC
      """;
  private static final String COUNT =
      "INSERT INTO sign_in_attempts (email_hash, sender_hash, expires_at) VALUES ($1, $2, $3)";
  private static final String FORGIVE =
      "DELETE FROM sign_in_attempts WHERE email_hash = $1 AND sender_hash = $2";
  private static final String TABLE = "sign_in_attempts";

  private final Database database;
  private final Clock clock;

  public SignInAttempts(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Counts an attempt as a wrong one, or fails with {@link Throttled}. */
  public Future<Void> begin(String email, String sender) {
    Instant now = clock.instant();
    Tuple counted = hashes(email, sender).addOffsetDateTime(Sql.time(now.plus(WINDOW)));
    return database
        .exclusively(
            TABLE,
            transaction ->
                earlier(transaction, email, sender, now)
                    .map(SignInAttempts::blockedUntil)
                    .compose(
                        until ->
                            until.isPresent()
                                ? Future.succeededFuture(until)
                                : transaction.preparedQuery(COUNT).execute(counted).map(until)))
        .compose(
            until ->
                until.isEmpty()
                    ? Future.succeededFuture()
                    : Future.failedFuture(
                        new Throttled(
                            Duration.between(now, until.get()).plusMillis(999).toSeconds())));
  }

  /** The password was right, so this sender's attempts at it no longer count. */
  public Future<Void> forgive(String email, String sender) {
    return database.exclusively(
        TABLE,
        transaction ->
            transaction.preparedQuery(FORGIVE).execute(hashes(email, sender)).mapEmpty());
  }

  /** Newest first. */
  private static Future<List<Earlier>> earlier(
      SqlConnection transaction, String email, String sender, Instant now) {
    return Sql.query(
        transaction,
        EARLIER,
        hashes(email, sender).addOffsetDateTime(Sql.time(now)).addString(email),
        row ->
            new Earlier(
                row.getBoolean(0),
                row.getBoolean(1),
                row.getBoolean(2),
                Sql.instant(row, "expires_at")));
  }

  private static Optional<Instant> blockedUntil(List<Earlier> attempts) {
    return Stream.of(
            fullUntil(
                attempts, each -> each.sameEmail() && each.sameSender(), MAX_PER_EMAIL_AND_SENDER),
            fullUntil(attempts, each -> each.sameEmail() && !each.ownersSender(), MAX_PER_EMAIL),
            fullUntil(attempts, Earlier::sameSender, MAX_PER_SENDER))
        .flatMap(Optional::stream)
        .max(Comparator.naturalOrder());
  }

  private static Optional<Instant> fullUntil(
      List<Earlier> attempts, Predicate<Earlier> counts, int limit) {
    return attempts.stream().filter(counts).skip(limit - 1L).findFirst().map(Earlier::expiresAt);
  }

  /**
   * People type their password into the email field by mistake, so that is not kept in the clear.
   */
  private static Tuple hashes(String email, String sender) {
    return Tuple.of(Secrets.stored(email), Secrets.stored(sender));
  }
}
