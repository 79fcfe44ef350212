package dev.stackroll.catalog.accounts;

import dev.stackroll.catalog.Secrets;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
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
public record SignInAttempts(Database database, Clock clock) {
  /** Reports a reached limit. The attempt was not counted, so a retry does not prolong the wait. */
  public static final class TooManyAttempts extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final long waitSeconds;

    private TooManyAttempts(long waitSeconds) {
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

  private record EarlierAttempt(
      boolean sameEmail, boolean sameSender, boolean isOwnersLastSender, Instant expiresAt) {
    static EarlierAttempt read(Row row) {
      return new EarlierAttempt(
          row.getBoolean(0), row.getBoolean(1), row.getBoolean(2), Sql.instant(row, "expires_at"));
    }
  }

  private static final Duration WINDOW = Duration.ofMinutes(5);

  /** This is well below the limit per email, so that one stranger cannot lock its owner out. */
  private static final int MAX_PER_EMAIL_AND_SENDER = 5;

  /** The address that last signed in is exempt, so that many strangers cannot lock it out. */
  private static final int MAX_PER_EMAIL = 20;

  private static final int MAX_PER_SENDER = 30;

  private static final String SELECT_EARLIER =
      """
      WITH expired AS (DELETE FROM sign_in_attempts WHERE expires_at <= $3)
      SELECT email_hash = $1, sender_hash = $2,
             EXISTS (SELECT FROM accounts WHERE email = $4 AND last_sender = $2), expires_at
      FROM sign_in_attempts WHERE (email_hash = $1 OR sender_hash = $2) AND expires_at > $3
      ORDER BY expires_at DESC
      """;
  private static final String INSERT =
      "INSERT INTO sign_in_attempts (email_hash, sender_hash, expires_at) VALUES ($1, $2, $3)";
  private static final String FORGIVE =
      "DELETE FROM sign_in_attempts WHERE email_hash = $1 AND sender_hash = $2";
  private static final String TABLE = "sign_in_attempts";

  /** Counts an attempt as a wrong one, or fails with {@link TooManyAttempts}. */
  public Future<Void> begin(String email, String sender) {
    // The refusal comes after the commit, which keeps the deletion of expired attempts.
    Instant now = clock.instant();
    return database
        .exclusively(TABLE, transaction -> countUnlessBlocked(transaction, email, sender, now))
        .compose(
            blockedUntil ->
                blockedUntil.isEmpty()
                    ? Future.succeededFuture()
                    : Future.failedFuture(
                        new TooManyAttempts(secondsBetween(now, blockedUntil.get()))));
  }

  private static Future<Optional<Instant>> countUnlessBlocked(
      SqlConnection transaction, String email, String sender, Instant now) {
    Tuple lookup = hashes(email, sender).addOffsetDateTime(Sql.time(now)).addString(email);
    Tuple attempt = hashes(email, sender).addOffsetDateTime(Sql.time(now.plus(WINDOW)));
    return Sql.query(transaction, SELECT_EARLIER, lookup, EarlierAttempt::read)
        .map(SignInAttempts::blockedUntil)
        .compose(
            until ->
                until.isPresent()
                    ? Future.succeededFuture(until)
                    : Sql.execute(transaction, INSERT, attempt).map(until));
  }

  /** The password was right, so this sender's attempts at it no longer count. */
  public Future<Void> forgive(String email, String sender) {
    return database.exclusively(
        TABLE, transaction -> Sql.execute(transaction, FORGIVE, hashes(email, sender)));
  }

  private static long secondsBetween(Instant now, Instant later) {
    return Duration.between(now, later).plusMillis(999).toSeconds();
  }

  /** The attempts must be newest first. */
  private static Optional<Instant> blockedUntil(List<EarlierAttempt> attempts) {
    return Stream.of(
            fullUntil(
                attempts, each -> each.sameEmail() && each.sameSender(), MAX_PER_EMAIL_AND_SENDER),
            fullUntil(
                attempts, each -> each.sameEmail() && !each.isOwnersLastSender(), MAX_PER_EMAIL),
            fullUntil(attempts, EarlierAttempt::sameSender, MAX_PER_SENDER))
        .flatMap(Optional::stream)
        .max(Comparator.naturalOrder());
  }

  private static Optional<Instant> fullUntil(
      List<EarlierAttempt> attempts, Predicate<EarlierAttempt> counts, int limit) {
    return attempts.stream()
        .filter(counts)
        .skip(limit - 1L)
        .findFirst()
        .map(EarlierAttempt::expiresAt);
  }

  /** The email is hashed too, because people type their password into that field by mistake. */
  private static Tuple hashes(String email, String sender) {
    return Tuple.of(Secrets.hashParameter(email), Secrets.hashParameter(sender));
  }
}
