package dev.stackroll.rollup.writer;

import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.StackBucketRow;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * Writes the table {@code stack_rollups}, and notes each changed row for the copier. A deleted
 * stack gets no rows.
 */
final class StackBucketTable extends RowTable<StackBucketRow> {
  private static final String READ =
      """
      SELECT n, users
      FROM unnest($1::text[], $2::text[], $3::timestamptz[]) WITH ORDINALITY AS wanted (s, g, b, n),
        LATERAL (SELECT users FROM stack_rollups
                 WHERE (stack_id, granularity, bucket) = (s, g, b) LIMIT 1) AS stored
      """;

  /** A row is locked before its note is looked for, which {@code UncopiedRollups} relies on. */
  private static final String ADD =
      """
      WITH written AS (
        INSERT INTO stack_rollups AS stored
          (stack_id, granularity, bucket, total, first_occurrence, last_occurrence, users)
        SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bigint[],
                             $5::timestamptz[], $6::timestamptz[], $7::bytea[]) AS delta (stack_id)
        WHERE (SELECT NOT deleted FROM stacks WHERE id = delta.stack_id)
        ON CONFLICT (stack_id, granularity, bucket) DO UPDATE SET
          total = stored.total + excluded.total,
          first_occurrence = least(stored.first_occurrence, excluded.first_occurrence),
          last_occurrence = greatest(stored.last_occurrence, excluded.last_occurrence),
          users = coalesce(excluded.users, stored.users)
        RETURNING stack_id, granularity, bucket)
      INSERT INTO uncopied_rollups (project_id, granularity, bucket, stack_id)
      SELECT (SELECT project_id FROM stacks WHERE id = stack_id), granularity, bucket, stack_id
      FROM written
      ON CONFLICT DO NOTHING
      """;

  StackBucketTable() {
    super(
        StackBucketRow.class,
        Comparator.comparing((StackBucketRow row) -> row.key().stackId())
            .thenComparing(row -> row.key().bucket()));
  }

  @Override
  Future<Void> add(SqlConnection transaction, List<StackBucketRow> deltas, Instant now) {
    return StoredUserSketches.merge(
            transaction, READ, deltas, StackBucketTable::keys, StackBucketRow::users)
        .map(
            users ->
                keys(deltas)
                    .bigint(row -> row.tally().total())
                    .time(row -> row.tally().first())
                    .time(row -> row.tally().last())
                    .bytes(users::get))
        .compose(columns -> Sql.execute(transaction, ADD, columns.tuple()));
  }

  private static ColumnArrays<StackBucketRow> keys(List<StackBucketRow> rows) {
    return ColumnArrays.of(rows)
        .text(row -> row.key().stackId())
        .text(row -> row.key().bucket().granularity())
        .time(row -> row.key().bucket().start());
  }
}
