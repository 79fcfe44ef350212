package dev.stackroll.catalog.releases;

import dev.stackroll.model.ReleaseSession;
import dev.stackroll.model.TimeRange;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores the sessions that SDKs report, and adds them up by release. */
public record ReleaseHealth(Database database) {
  public static final int MAX_RELEASES = 1_000;

  /**
   * Each report has the whole state and no count ever falls, so a repeated or late report is
   * harmless.
   */
  private static final String UPSERT =
      """
      INSERT INTO release_sessions AS held
        (id, release, environment, started, sessions, errored, crashed, abnormal, unhandled, project_id)
      SELECT id, min(r), min(e), min(s), max(n), max(err), max(cr), max(ab), max(un), $10
      FROM unnest($1::uuid[], $2::text[], $3::text[], $4::timestamptz[], $5::bigint[], $6::bigint[],
                  $7::bigint[], $8::bigint[], $9::bigint[]) AS sent (id, r, e, s, n, err, cr, ab, un)
      GROUP BY id ORDER BY id
      ON CONFLICT (project_id, id) DO UPDATE SET
        errored = greatest(held.errored, excluded.errored),
        crashed = greatest(held.crashed, excluded.crashed),
        abnormal = greatest(held.abnormal, excluded.abnormal),
        unhandled = greatest(held.unhandled, excluded.unhandled)
      """;

  private static final String BY_RELEASE =
      """
      SELECT release, min(started) AS first, sum(sessions)::bigint, sum(errored)::bigint,
             sum(crashed)::bigint, sum(abnormal)::bigint, sum(unhandled)::bigint
      FROM release_sessions
      WHERE project_id = $1 AND started >= $2 AND started < $3
        AND ($4::text IS NULL OR lower(environment) = lower($4))
      GROUP BY release HAVING sum(sessions) > 0
      ORDER BY first DESC, release LIMIT $5 OFFSET $6
      """;

  /** The totals of one release's sessions that started in a range. */
  public record ReleaseTotals(
      String release,
      Instant firstSession,
      long sessions,
      long errored,
      long crashed,
      long abnormal,
      long unhandled) {}

  public Future<Void> record(long projectId, List<ReleaseSession> sessions) {
    if (sessions.isEmpty()) {
      return Future.succeededFuture();
    }
    ColumnArrays<ReleaseSession> columns =
        ColumnArrays.of(sessions)
            .uuid(ReleaseSession::id)
            .text(ReleaseSession::release)
            .text(ReleaseSession::environment)
            .time(ReleaseSession::started)
            .bigint(ReleaseSession::sessions)
            .bigint(ReleaseSession::errored)
            .bigint(ReleaseSession::crashed)
            .bigint(ReleaseSession::abnormal)
            .bigint(ReleaseSession::unhandled);
    return database.execute(UPSERT, columns.tuple().addLong(projectId));
  }

  /** Lists the newest release first. A null environment stands for all of them. */
  public Future<List<ReleaseTotals>> byRelease(
      long projectId, TimeRange range, @Nullable String environment, int limit, int skip) {
    return database.query(
        BY_RELEASE,
        Tuple.of(
            projectId, Sql.time(range.start()), Sql.time(range.end()), environment, limit, skip),
        row ->
            new ReleaseTotals(
                row.getString(0),
                Sql.instant(row, "first"),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6)));
  }
}
