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
import org.jspecify.annotations.Nullable;

/**
 * Remembers event ids, idempotency keys and the rows of files in the table {@code claims}, so that
 * a retry counts once.
 */
final class Claims {

  /**
   * A repeat may reach another worker, so all workers lock keys in the same order. {@code OFFSET 0}
   * keeps the planner from searching by expiry.
   */
  private static final String CLAIM =
      """
      INSERT INTO claims AS held (id, event_millis, expires_at)
      SELECT DISTINCT ON (id) id, event_millis, $6::timestamptz
      FROM unnest($1::uuid[], $2::bigint[], $3::uuid[], $4::uuid[]) WITH ORDINALITY
        AS wanted (id, event_millis, counterpart, of_id_alone, place)
      WHERE NOT EXISTS (
        SELECT FROM (SELECT * FROM claims WHERE id = ANY(ARRAY[counterpart, of_id_alone]) OFFSET 0) AS other
        WHERE other.expires_at > $5 AND (other.id = of_id_alone OR other.event_millis = wanted.event_millis))
      ORDER BY id, place
      ON CONFLICT (id) DO UPDATE SET event_millis = excluded.event_millis, expires_at = excluded.expires_at
        WHERE held.expires_at <= $5
      RETURNING id, event_millis
      """;

  /** This need not wait for the disk, because the journal's commit follows and flushes it too. */
  private static final String TIE =
      """
      INSERT INTO claims AS held (id, body_hash, expires_at)
      SELECT $1, $2, $4 FROM set_config('synchronous_commit', 'off', true)
      ON CONFLICT (id) DO UPDATE
        SET body_hash = excluded.body_hash, expires_at = excluded.expires_at
        WHERE held.body_hash = excluded.body_hash OR held.expires_at <= $3
      RETURNING id
      """;

  private record Won(UUID hash, @Nullable Long eventMillis) {}

  private final Database database;
  private final Clock clock;

  Claims(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Returns the candidates that repeat neither each other nor an earlier event. */
  Future<List<Candidate>> withoutRepeats(SqlConnection transaction, List<Candidate> candidates) {
    return claim(transaction, candidates, Candidate::rowClaim, Claim.Origin.FILE)
        .compose(fresh -> claim(transaction, fresh, Candidate::claim, Claim.Origin.FILE))
        .compose(fresh -> claim(transaction, fresh, Candidate::claim, Claim.Origin.POST));
  }

  /** Claims the keys of one origin. A candidate that has no such key passes. */
  private Future<List<Candidate>> claim(
      SqlConnection transaction,
      List<Candidate> candidates,
      Columns.Cell<Candidate, Claim> keyOf,
      Claim.Origin origin) {
    List<Claim> wanted =
        candidates.stream()
            .map(keyOf::of)
            .filter(Objects::nonNull)
            .filter(key -> key.origin() == origin)
            .toList();
    if (wanted.isEmpty()) {
      return Future.succeededFuture(candidates);
    }
    Columns<Claim> columns =
        Columns.of(wanted)
            .uuid(Claim::hash)
            .bigint(Claim::eventMillis)
            .uuid(Claim::counterpart)
            .uuid(Claim::ofIdAlone);
    return transaction
        .preparedQuery(CLAIM)
        .execute(withNowAndExpiry(columns.tuple(), origin.lifetime))
        .map(
            rows -> {
              Set<Won> won = new HashSet<>();
              rows.forEach(row -> won.add(new Won(row.getUUID(0), row.getLong(1))));
              List<Candidate> fresh = new ArrayList<>();
              for (Candidate candidate : candidates) {
                Claim key = keyOf.of(candidate);
                if (key == null
                    || key.origin() != origin
                    || won.remove(new Won(key.hash(), key.eventMillis()))) {
                  fresh.add(candidate);
                }
              }
              return fresh;
            });
  }

  /** Fails if the key is in use with another body. */
  Future<Void> tieToBody(Post.Key key) {
    Tuple arguments = Tuple.of(key.hash(), key.bodyHash());
    return database
        .query(TIE, withNowAndExpiry(arguments, Claim.Origin.POST.lifetime), row -> row)
        .map(
            tied -> {
              if (tied.isEmpty()) {
                throw new Problem(
                    Problem.Code.UNPROCESSABLE,
                    "This Idempotency-Key was used with a different body in the last 24"
                        + " hours. Send the same bytes again, or use a new key.");
              }
              return null;
            });
  }

  private Tuple withNowAndExpiry(Tuple arguments, Duration lifetime) {
    Instant now = clock.instant();
    return arguments
        .addOffsetDateTime(Sql.time(now))
        .addOffsetDateTime(Sql.time(now.plus(lifetime)));
  }
}
