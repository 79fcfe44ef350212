package dev.stackroll.maintenance.amendments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.messaging.Endpoint;
import dev.stackroll.messaging.Endpoint.Nothing;
import dev.stackroll.messaging.RemoteCodec;
import dev.stackroll.messaging.RemoteCodec.Target;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;

/** Stores the amendments that wait for their events. It may be used from any verticle. */
public record AmendmentStore(Database database, Clock clock) {
  /** Answers once all that were stored before are on their events, or have found none. */
  public static final Endpoint<Nothing, Nothing> APPLY =
      new Endpoint<>(
          "amendments.apply", Duration.ofMinutes(10), new RemoteCodec<>(Target.SINGLETON_NODE) {});

  private static final int PAGE_SIZE = 200;

  /**
   * The limit is for each kind in a project. Anybody with the public key can add an amendment, and
   * each run looks at all of them.
   */
  private static final int MAX_WAITING = 10_000;

  private static final String ADD =
      """
      INSERT INTO amendments (project_id, kind, target, received_at, content)
      SELECT $1, $2, $3, $4, $5
      WHERE NOT EXISTS (SELECT FROM amendments WHERE (project_id, kind) = ($1, $2) OFFSET $6)
      ON CONFLICT (project_id, kind, target) DO UPDATE SET
        revision = excluded.revision, received_at = excluded.received_at, content = excluded.content
      """;

  private static final String LAST_REVISION = "SELECT coalesce(max(revision), 0) FROM amendments";

  /** Replaces an amendment that still waits for the same event. */
  public Future<Void> add(long projectId, Amendment.Kind kind, String target, JsonNode content) {
    OffsetDateTime now = Sql.time(clock.instant());
    Tuple arguments =
        Tuple.of(projectId, kind.key(), target, now, content.toString(), MAX_WAITING - 1L);
    return database
        .count(ADD, arguments)
        .compose(added -> added == 0 ? Future.failedFuture(full()) : Future.succeededFuture());
  }

  private static Problem full() {
    return new Problem(
        Problem.Code.OVERLOADED,
        "%d of these wait for their events already. Try again later.".formatted(MAX_WAITING));
  }

  /** Returns 0 if no amendment waits. */
  Future<Long> lastRevision() {
    return database
        .query(LAST_REVISION, Tuple.tuple(), row -> row.getLong(0))
        .map(found -> found.get(0));
  }

  Future<List<Amendment>> page(long after, long through) {
    return database.query(
        "SELECT * FROM amendments WHERE revision > $1 AND revision <= $2 ORDER BY revision LIMIT "
            + PAGE_SIZE,
        Tuple.of(after, through),
        row ->
            new Amendment(
                row.getLong("revision"),
                row.getLong("project_id"),
                Amendment.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                row.getString("target"),
                Sql.instant(row, "received_at"),
                Json.read(row.getString("content"))));
  }

  Future<Void> remove(List<Amendment> done) {
    return database.execute(
        "DELETE FROM amendments WHERE revision = ANY($1)",
        ColumnArrays.of(done).bigint(Amendment::revision).tuple());
  }
}
