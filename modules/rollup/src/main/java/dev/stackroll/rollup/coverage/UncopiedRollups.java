package dev.stackroll.rollup.coverage;

import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.RowBucket;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the stacks' rows that have changed since they were last copied to Elasticsearch. */
public record UncopiedRollups(Database database) {
  /**
   * A row as it is now. Its total only grows, so it serves as its version. It is 0 if the row has
   * been deleted.
   */
  public record ChangedRow(
      long projectId, RowBucket bucket, String stackId, long total, Instant first, Instant last) {}

  /** One project's hours or days, up to the one that is still filling. */
  public record Backlog(long projectId, RowBucket open) {}

  private static final String PROJECTS =
      """
      SELECT id, time_zone FROM projects,
        LATERAL (SELECT FROM uncopied_rollups WHERE project_id = id LIMIT 1) AS some_note
      WHERE NOT deleted ORDER BY id
      """;

  private static final String PAGE =
      """
      SELECT granularity, bucket, stack_id, coalesce(total, 0) AS total,
        coalesce(first_occurrence, bucket) AS first, coalesce(last_occurrence, bucket) AS last
      FROM (SELECT * FROM uncopied_rollups
            WHERE project_id = $1 AND granularity = $2 AND bucket < $3 AND (bucket, stack_id) > ($4, $5)
            ORDER BY bucket, stack_id LIMIT $6) AS note
        LEFT JOIN LATERAL (
          SELECT total, first_occurrence, last_occurrence FROM stack_rollups
          WHERE (stack_id, granularity, bucket) = (note.stack_id, note.granularity, note.bucket)
          LIMIT 1) AS stored ON true
      ORDER BY bucket, stack_id
      """;

  /** A row that has changed again, or is changing now, keeps its note for the next pass. */
  private static final String CLEAR =
      """
      DELETE FROM uncopied_rollups WHERE ctid = ANY(ARRAY(
        SELECT note.ctid
        FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::text[], $5::bigint[]) AS seen (p, g, b, s, t),
          LATERAL (SELECT ctid FROM uncopied_rollups
                   WHERE (project_id, granularity, bucket, stack_id) = (p, g, b, s) LIMIT 1) AS note
        WHERE t = 0 OR t = (SELECT total FROM stack_rollups
                            WHERE (stack_id, granularity, bucket) = (s, g, b) FOR SHARE SKIP LOCKED)))
      """;

  /** Days come first, because a copied day saves a read the most work. */
  public Future<List<Backlog>> backlogs(Instant now) {
    return database
        .query(PROJECTS, Tuple.tuple(), row -> row)
        .map(
            projects ->
                Stream.of(RollupTier.DAY, RollupTier.HOUR)
                    .flatMap(tier -> projects.stream().map(row -> backlog(row, tier, now)))
                    .toList());
  }

  private static Backlog backlog(Row project, RollupTier tier, Instant now) {
    Instant open = tier.bucketOf(now, ZoneId.of(project.getString("time_zone")));
    return new Backlog(project.getLong("id"), new RowBucket(tier, open));
  }

  public Future<List<ChangedRow>> page(Backlog backlog, @Nullable ChangedRow after, int limit) {
    Tuple arguments =
        Tuple.of(
            backlog.projectId(),
            backlog.open().granularity(),
            Sql.time(backlog.open().start()),
            after == null ? OffsetDateTime.MIN : Sql.time(after.bucket().start()),
            after == null ? "" : after.stackId(),
            (long) limit);
    return database.query(
        PAGE,
        arguments,
        row ->
            new ChangedRow(
                backlog.projectId(),
                RowBucket.read(row),
                row.getString("stack_id"),
                row.getLong("total"),
                Sql.instant(row, "first"),
                Sql.instant(row, "last")));
  }

  public Future<Void> markCopied(List<ChangedRow> changes) {
    return database.execute(
        CLEAR,
        ColumnArrays.of(changes)
            .bigint(ChangedRow::projectId)
            .text(row -> row.bucket().granularity())
            .time(row -> row.bucket().start())
            .text(ChangedRow::stackId)
            .bigint(ChangedRow::total)
            .tuple());
  }
}
