package dev.stackroll.rollup;

import dev.stackroll.catalog.Columns;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The {@code project_users} table. */
final class ProjectBucketTable implements RowTable<ProjectBucket> {
  private static final String READ =
      """
      SELECT n, users
      FROM unnest($1::bigint[], $2::text[], $3::timestamptz[]) WITH ORDINALITY AS wanted (p, g, b, n),
        LATERAL (SELECT users FROM project_users
                 WHERE (project_id, granularity, bucket) = (p, g, b) LIMIT 1) AS stored
      """;

  private static final String ADD =
      """
      INSERT INTO project_users AS stored (project_id, granularity, bucket, events, users)
      SELECT * FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::bigint[], $5::bytea[])
      ON CONFLICT (project_id, granularity, bucket) DO UPDATE SET
        events = stored.events + excluded.events, users = coalesce(excluded.users, stored.users)
      """;

  @Override
  public Class<ProjectBucket> kind() {
    return ProjectBucket.class;
  }

  @Override
  public Comparator<ProjectBucket> order() {
    return Comparator.comparingLong((ProjectBucket row) -> row.key().projectId())
        .thenComparing(row -> row.key().bucket());
  }

  @Override
  public Future<Void> add(SqlConnection transaction, List<ProjectBucket> deltas, Instant now) {
    return StoredUsers.plus(
            transaction, READ, deltas, ProjectBucketTable::keys, ProjectBucket::users)
        .compose(
            users ->
                transaction
                    .preparedQuery(ADD)
                    .execute(keys(deltas).bigint(ProjectBucket::events).bytes(users::get).tuple()))
        .mapEmpty();
  }

  private static Columns<ProjectBucket> keys(List<ProjectBucket> rows) {
    return Columns.of(rows)
        .bigint(row -> row.key().projectId())
        .text(row -> row.key().bucket().granularity())
        .time(row -> row.key().bucket().start());
  }
}
