package dev.stackroll.rollup.coverage;

import static java.time.ZoneOffset.UTC;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.catalog.projects.StackBucketRetention;
import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import dev.stackroll.rollup.rows.RowBucket;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Records and finds gaps: the times for which the stacks' rows, or their copies in Elasticsearch,
 * would give another answer than the raw events.
 */
public record RollupGaps(Database database) {
  /** The figures that a gap makes wrong. */
  public enum Affects {
    EVERY_FIGURE,
    /** A deleted stack's rows are hidden, but its users stay in its project's sketches. */
    PROJECT_USERS
  }

  /** A read that finds this many gaps uses raw events for every figure that they may affect. */
  private static final int MAX_FOUND = 2_000;

  private static final String ADD =
      """
      INSERT INTO rollup_gaps (project_id, since, until, users_only)
      SELECT *, $4::boolean FROM unnest($1::bigint[], $2::timestamptz[], $3::timestamptz[])
      ON CONFLICT DO NOTHING
      """;

  /** The recursion hops from each uncopied bucket to the next, however many rows each has. */
  private static final String FIND =
      """
      WITH RECURSIVE scope AS (SELECT id, time_zone FROM projects WHERE NOT deleted AND %s),
      uncopied (id, time_zone, granularity, bucket) AS (
        SELECT id, time_zone, granularity, '-infinity'::timestamptz
        FROM scope, unnest('{hour,day}'::text[] COLLATE "C") AS granularity
        UNION ALL
        SELECT id, time_zone, granularity, next.bucket FROM uncopied AS last, LATERAL (
          SELECT bucket FROM uncopied_rollups
          WHERE project_id = id AND granularity = last.granularity
            AND bucket > greatest(last.bucket, $1::timestamptz - interval '48 hours')
            AND bucket < $2::timestamptz + interval '24 hours'
          ORDER BY bucket LIMIT 1) AS next)
      SELECT DISTINCT * FROM (
        SELECT granularity, bucket, time_zone, NULL::timestamptz AS until, false AS users_only
        FROM uncopied WHERE isfinite(bucket)
        UNION ALL
        SELECT NULL, since, NULL, until, users_only FROM rollup_gaps
        WHERE project_id IN (SELECT id FROM scope) AND until > $1 AND since < $2) AS gaps
      ORDER BY users_only LIMIT %d
      """;

  private static final String IN_ALL = FIND.formatted("true", MAX_FOUND);
  private static final String IN_SOME = FIND.formatted("id = ANY($3)", MAX_FOUND);

  /** Call this before raw events of these times are deleted. */
  public Future<Void> add(Affects affects, Multimap<Long, Instant> datesByProject) {
    List<Map.Entry<Long, Range<Instant>>> gaps = new ArrayList<>();
    for (Long project : datesByProject.keySet()) {
      RangeSet<Instant> hours = TreeRangeSet.create();
      for (Instant date : datesByProject.get(project)) {
        hours.add(span(RollupTier.HOUR, RollupTier.HOUR.bucketOf(date, UTC), UTC));
      }
      hours.asRanges().forEach(gap -> gaps.add(Map.entry(project, gap)));
    }
    return database.execute(
        ADD,
        ColumnArrays.of(gaps)
            .bigint(Map.Entry::getKey)
            .time(gap -> gap.getValue().lowerEndpoint())
            .time(gap -> gap.getValue().upperEndpoint())
            .tuple()
            .addBoolean(affects == Affects.PROJECT_USERS));
  }

  /**
   * Marks all history as a gap, for an index that starts empty. The gap reaches into the future,
   * because after a restore raw events may be later than all counted ones.
   */
  public Future<Void> addAllHistory() {
    return database.execute(
        """
        INSERT INTO rollup_gaps (project_id, since, until, users_only)
        SELECT projects.id, $1, greatest(max(last_occurrence) + interval '1 millisecond', $2), false
        FROM projects LEFT JOIN stacks ON project_id = projects.id GROUP BY projects.id
        ON CONFLICT DO NOTHING
        """,
        Tuple.of(Sql.time(TimeRange.EARLIEST), Sql.time(Instant.now().plus(Hit.MAX_AHEAD))));
  }

  /** Finds the times in the range for which rows can replace raw events. */
  public Future<CoverageByRowKind> coverage(
      ProjectScope scope, StackBucketRetention kept, TimeRange range) {
    Tuple arguments = Tuple.of(Sql.time(range.start()), Sql.time(range.end()));
    List<Long> ids = scope.projectIds();
    if (ids != null) {
      arguments.addArrayOfLong(ids.toArray(Long[]::new));
    }
    return database
        .query(ids == null ? IN_ALL : IN_SOME, arguments, row -> row)
        .map(gaps -> without(gaps, kept));
  }

  private static CoverageByRowKind without(List<Row> gaps, StackBucketRetention kept) {
    RangeSet<Instant> uncopiedHours = TreeRangeSet.create();
    RangeSet<Instant> uncopiedDays = TreeRangeSet.create();
    RangeSet<Instant> ofEveryFigure = TreeRangeSet.create();
    RangeSet<Instant> ofProjectUsers = TreeRangeSet.create();
    if (gaps.size() == MAX_FOUND) {
      if (!gaps.get(MAX_FOUND - 1).getBoolean("users_only")) {
        return CoverageByRowKind.NONE;
      }
      ofProjectUsers.add(Range.all());
    }
    for (var gap : gaps) {
      if (gap.getString("granularity") != null) {
        RowBucket uncopied = RowBucket.read(gap);
        (uncopied.tier() == RollupTier.DAY ? uncopiedDays : uncopiedHours)
            .add(span(uncopied.tier(), uncopied.start(), ZoneId.of(gap.getString("time_zone"))));
      } else {
        (gap.getBoolean("users_only") ? ofProjectUsers : ofEveryFigure)
            .add(Range.closedOpen(Sql.instant(gap, "bucket"), Sql.instant(gap, "until")));
      }
    }
    RowCoverage stacks =
        new RowCoverage(
                kept.zone() == null ? UTC : kept.zone(),
                ImmutableRangeSet.of(Range.atLeast(kept.hoursFrom())),
                ImmutableRangeSet.of(Range.atLeast(kept.daysFrom())))
            .without(ofEveryFigure, ofEveryFigure);
    return new CoverageByRowKind(
        stacks.without(uncopiedHours, uncopiedDays),
        stacks,
        stacks.without(ofProjectUsers, ofProjectUsers));
  }

  private static Range<Instant> span(RollupTier tier, Instant bucket, ZoneId zone) {
    return Range.closedOpen(tier.startOf(bucket, zone), tier.startOf(tier.next(bucket), zone));
  }
}
