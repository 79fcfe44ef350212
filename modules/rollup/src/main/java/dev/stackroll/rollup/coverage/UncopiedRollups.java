package dev.stackroll.rollup.coverage;

import dev.stackroll.catalog.stacks.StackPurges;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.OccurrenceTally;
import dev.stackroll.rollup.rows.RowBucket;
import dev.stackroll.rollup.sketch.UserSketch;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the stacks' rows that have changed since they were last copied to Elasticsearch. */
public record UncopiedRollups(Database database) {
  /**
   * A row as it is now. Its total only grows, so it serves as its version.
   *
   * @param span the time that its bucket covers
   */
  public record ChangedRow(
      long projectId, RowBucket bucket, TimeRange span, String stackId, OccurrenceTally tally) {
    public boolean isDeleted() {
      return tally.total() == 0;
    }
  }

  /** A row whose copy is searchable, with the users of each facet that has any. */
  public record CopiedRow(ChangedRow row, Map<Long, UserSketch> usersByFacetId) {}

  /** One project's hours or days, up to the one that is still filling. */
  public record Backlog(long projectId, ZoneId zone, RowBucket open) {}

  private record FacetOfRow(ChangedRow row, @Nullable Long id, @Nullable UserSketch users) {}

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

  /**
   * A row that has changed again, or is changing now, keeps its note for the next pass. A row whose
   * users all have one facet needs no second sketch of them, and one whose users have expired gets
   * none back.
   */
  private static final String STORE_FACETS_AND_CLEAR =
      """
      WITH seen AS (
        SELECT p, g, b, s, t, array_agg(id) FILTER (WHERE id IS NOT NULL) AS ids,
          CASE WHEN count(id) > 1 THEN array_agg(sketch) END AS sketches,
          (SELECT ctid FROM stack_rollups
           WHERE (stack_id, granularity, bucket) = (s, g, b) AND total = t
           FOR NO KEY UPDATE SKIP LOCKED) AS unchanged
        FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::text[], $5::bigint[],
                    $6::bigint[], $7::bytea[]) AS facet (p, g, b, s, t, id, sketch)
        GROUP BY p, g, b, s, t),
      stored AS (
        UPDATE stack_rollups SET facet_ids = ids, facet_users = sketches FROM seen
        WHERE ctid = unchanged AND ids IS NOT NULL AND users IS NOT NULL)
      DELETE FROM uncopied_rollups WHERE ctid = ANY(ARRAY(
        SELECT note.ctid FROM seen,
          LATERAL (SELECT ctid FROM uncopied_rollups
                   WHERE (project_id, granularity, bucket, stack_id) = (p, g, b, s) LIMIT 1) AS note
        WHERE t = 0 OR unchanged IS NOT NULL))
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
    ZoneId zone = ZoneId.of(project.getString("time_zone"));
    return new Backlog(project.getLong("id"), zone, new RowBucket(tier, tier.bucketOf(now, zone)));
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
    return database.query(PAGE, arguments, row -> changedRow(backlog, row));
  }

  private static ChangedRow changedRow(Backlog backlog, Row row) {
    RowBucket bucket = RowBucket.read(row);
    var tally =
        new OccurrenceTally(
            row.getLong("total"), Sql.instant(row, "first"), Sql.instant(row, "last"));
    return new ChangedRow(
        backlog.projectId(), bucket, bucket.span(backlog.zone()), row.getString("stack_id"), tally);
  }

  public Future<Void> markCopied(List<CopiedRow> rows) {
    Tuple stackIds = ColumnArrays.of(rows).text(copied -> copied.row().stackId()).tuple();
    return database
        .execute(StackPurges.PURGE_AGAIN, stackIds)
        .compose(marked -> storeFacetsAndClear(rows));
  }

  private Future<Void> storeFacetsAndClear(List<CopiedRow> rows) {
    return database.execute(
        STORE_FACETS_AND_CLEAR,
        ColumnArrays.of(rows.stream().flatMap(UncopiedRollups::facetsOf).toList())
            .bigint(facet -> facet.row().projectId())
            .text(facet -> facet.row().bucket().granularity())
            .time(facet -> facet.row().bucket().start())
            .text(facet -> facet.row().stackId())
            .bigint(facet -> facet.row().tally().total())
            .bigint(FacetOfRow::id)
            .bytes(facet -> facet.users() == null ? null : facet.users().encode())
            .tuple());
  }

  private static Stream<FacetOfRow> facetsOf(CopiedRow copied) {
    return copied.usersByFacetId().isEmpty()
        ? Stream.of(new FacetOfRow(copied.row(), null, null))
        : copied.usersByFacetId().entrySet().stream()
            .map(users -> new FacetOfRow(copied.row(), users.getKey(), users.getValue()));
  }
}
