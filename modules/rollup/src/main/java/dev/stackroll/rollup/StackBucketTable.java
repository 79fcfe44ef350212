package dev.stackroll.rollup;

import dev.stackroll.catalog.Columns;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlConnection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The {@code stack_rollups} table. A deleted stack gets no rows. */
final class StackBucketTable implements RowTable<StackBucket> {
  private static final String ADD =
      """
      INSERT INTO stack_rollups AS stored
        (stack_id, granularity, bucket, total, first_occurrence, last_occurrence)
      SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bigint[],
                           $5::timestamptz[], $6::timestamptz[]) AS delta (stack_id)
      WHERE (SELECT NOT deleted FROM stacks WHERE id = delta.stack_id)
      ON CONFLICT (stack_id, granularity, bucket) DO UPDATE SET
        total = stored.total + excluded.total,
        first_occurrence = least(stored.first_occurrence, excluded.first_occurrence),
        last_occurrence = greatest(stored.last_occurrence, excluded.last_occurrence)
      """;

  @Override
  public Class<StackBucket> kind() {
    return StackBucket.class;
  }

  @Override
  public Comparator<StackBucket> order() {
    return Comparator.comparing((StackBucket row) -> row.key().stackId())
        .thenComparing(row -> row.key().granularity())
        .thenComparing(row -> row.key().bucket());
  }

  @Override
  public Future<Void> add(SqlConnection transaction, List<StackBucket> deltas, Instant now) {
    Columns<StackBucket> columns =
        Columns.of(deltas)
            .text(row -> row.key().stackId())
            .text(row -> row.key().granularity())
            .time(row -> row.key().bucket())
            .bigint(row -> row.tally().total())
            .time(row -> row.tally().first())
            .time(row -> row.tally().last());
    return transaction.preparedQuery(ADD).execute(columns.tuple()).mapEmpty();
  }
}
