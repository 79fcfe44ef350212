package dev.stackroll.ingest;

import dev.stackroll.catalog.Columns;
import dev.stackroll.catalog.Database;
import dev.stackroll.catalog.Sql;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** Remembers event ids, idempotency keys and the rows of files, so that a retry counts once. */
final class Claims {
  static final Duration LIFETIME = Duration.ofHours(24);

  /** An import may be run again long after it broke off. */
  private static final Duration LIFETIME_OF_ROWS = Duration.ofDays(366);

  /** Keeps each sweep's locks brief. */
  private static final int SWEEP_BATCH = 10_000;

  /** A repeat may reach another worker, so all of them lock in the same order. */
  private static final String CLAIM =
      """
      INSERT INTO claims AS held (id, expires_at)
      SELECT DISTINCT id, $3::timestamptz FROM unnest($1::uuid[]) AS id ORDER BY id
      ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at WHERE held.expires_at <= $2
      RETURNING id
      """;

  /** It need not wait for the disk: the journal's commit follows, and takes it along. */
  private static final String TIE =
      """
      INSERT INTO claims AS held (id, body_hash, expires_at)
      SELECT $1, $2, $4 FROM set_config('synchronous_commit', 'off', true)
      ON CONFLICT (id) DO UPDATE
        SET body_hash = excluded.body_hash, expires_at = excluded.expires_at
        WHERE held.body_hash = excluded.body_hash OR held.expires_at <= $3
      RETURNING id
      """;

  private static final String SWEEP =
      """
      WITH swept AS (
        DELETE FROM claims WHERE id = ANY(ARRAY(
          SELECT id FROM claims WHERE expires_at <= $1
          ORDER BY expires_at LIMIT %d FOR UPDATE SKIP LOCKED))
        RETURNING id)
      SELECT count(*) FROM swept
      """
          .formatted(SWEEP_BATCH);

  private final Database database;
  private final Clock clock;

  Claims(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Gives the candidates that are not repeats, of each other or of earlier events. */
  Future<List<Candidate>> withoutRepeats(SqlConnection transaction, List<Candidate> candidates) {
    return claim(transaction, candidates, Candidate::rowClaim, LIFETIME_OF_ROWS)
        .compose(newRows -> claim(transaction, newRows, Candidate::claim, LIFETIME));
  }

  private Future<List<Candidate>> claim(
      SqlConnection transaction,
      List<Candidate> candidates,
      Columns.Cell<Candidate, UUID> claim,
      Duration lifetime) {
    List<UUID> wanted = candidates.stream().map(claim::of).filter(Objects::nonNull).toList();
    if (wanted.isEmpty()) {
      return Future.succeededFuture(candidates);
    }
    return transaction
        .preparedQuery(CLAIM)
        .execute(withNowAndExpiry(Columns.of(wanted).uuid(id -> id).tuple(), lifetime))
        .map(
            rows -> {
              Set<UUID> won = new HashSet<>();
              rows.forEach(row -> won.add(row.getUUID(0)));
              List<Candidate> fresh = new ArrayList<>();
              for (Candidate candidate : candidates) {
                if (claim.of(candidate) == null || won.remove(claim.of(candidate))) {
                  fresh.add(candidate);
                }
              }
              return fresh;
            });
  }

  /** Fails if the key is in use with another body. */
  Future<Void> tieToBody(Post.Key key) {
    return database
        .query(TIE, withNowAndExpiry(Tuple.of(key.hash(), key.bodyHash()), LIFETIME), row -> row)
        .compose(
            tied ->
                tied.isEmpty()
                    ? Future.failedFuture(
                        new Problem(
                            Problem.Code.UNPROCESSABLE,
                            "This Idempotency-Key was used with a different body in the last 24"
                                + " hours. Send the same bytes again, or use a new key."))
                    : Future.succeededFuture());
  }

  /** Only frees space: an expired claim stops counting whether or not it has been swept. */
  Future<Void> sweep() {
    return Loops.whileTrue(
        () ->
            database
                .query(SWEEP, Tuple.of(Sql.time(clock.instant())), row -> row.getLong(0))
                .map(swept -> swept.get(0) == SWEEP_BATCH));
  }

  private Tuple withNowAndExpiry(Tuple arguments, Duration lifetime) {
    Instant now = clock.instant();
    return arguments
        .addOffsetDateTime(Sql.time(now))
        .addOffsetDateTime(Sql.time(now.plus(lifetime)));
  }
}
