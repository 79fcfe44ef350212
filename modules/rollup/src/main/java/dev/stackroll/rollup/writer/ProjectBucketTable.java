package dev.stackroll.rollup.writer;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.ProjectBucketRow;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Writes the table {@code project_users}. */
final class ProjectBucketTable extends RowTable<ProjectBucketRow> {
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

  ProjectBucketTable() {
    super(
        ProjectBucketRow.class,
        Comparator.comparingLong((ProjectBucketRow row) -> row.key().projectId())
            .thenComparing(row -> row.key().bucket()));
  }

  @Override
  Future<Void> add(SqlConnection transaction, List<ProjectBucketRow> deltas, Instant now) {
    return StoredUserSketches.merge(
            transaction, READ, deltas, ProjectBucketTable::keys, ProjectBucketRow::users)
        .map(users -> keys(deltas).bigint(ProjectBucketRow::events).bytes(users::get))
        .compose(columns -> Sql.execute(transaction, ADD, columns.tuple()));
  }

  private static ColumnArrays<ProjectBucketRow> keys(List<ProjectBucketRow> rows) {
    return ColumnArrays.of(rows)
        .bigint(row -> row.key().projectId())
        .text(row -> row.key().bucket().granularity())
        .time(row -> row.key().bucket().start());
  }
}
