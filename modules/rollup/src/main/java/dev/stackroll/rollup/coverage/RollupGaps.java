package dev.stackroll.rollup.coverage;

import static java.time.ZoneOffset.UTC;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.catalog.projects.StackBucketRetention;
import dev.stackroll.model.Keyed;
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
import java.util.stream.Stream;

/**
 * Records and finds gaps: the times for which the stacks' rows, or their copies in Elasticsearch,
 * would give another answer than the raw events.
 */
public record RollupGaps(Database database) {
  /** What a gap makes wrong, from the most to the least that a read would miss. */
  public enum Affects implements Keyed {
    EVERY_FIGURE,
    /** A deleted stack's rows are hidden, but its users stay in its project's sketches. */
    PROJECT_USERS,
    /** A row of the day had too many facets to be divided. Its hours may still have few enough. */
    DAY_FACETS,
    HOUR_FACETS
  }

  private record Gap(long projectId, Affects affects, Range<Instant> time) {}

  /** A read that finds this many gaps uses raw events for every figure that they may affect. */
  private static final int MAX_FOUND = 2_000;

  private static final String ADD =
      """
      INSERT INTO rollup_gaps (project_id, affects, since, until)
      SELECT * FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::timestamptz[])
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
      SELECT * FROM (
        SELECT granularity, bucket, time_zone, NULL::timestamptz AS until, NULL AS affects
        FROM uncopied WHERE isfinite(bucket)
        UNION
        SELECT NULL, since, NULL, until, affects FROM rollup_gaps
        WHERE project_id IN (SELECT id FROM scope) AND until > $1 AND since < $2) AS gaps
      ORDER BY array_position($3::text[], affects) NULLS FIRST LIMIT %d
      """;

  private static final String IN_ALL = FIND.formatted("true", MAX_FOUND);
  private static final String IN_SOME = FIND.formatted("id = ANY($4)", MAX_FOUND);

  /** Call this before raw events of these times are deleted. */
  public Future<Void> add(Affects affects, Multimap<Long, Instant> datesByProject) {
    List<Gap> gaps = new ArrayList<>();
    for (Long project : datesByProject.keySet()) {
      RangeSet<Instant> hours = TreeRangeSet.create();
      for (Instant date : datesByProject.get(project)) {
        var hour = new RowBucket(RollupTier.HOUR, RollupTier.HOUR.bucketOf(date, UTC));
        hours.add(rangeOf(hour.span(UTC)));
      }
      hours.asRanges().forEach(time -> gaps.add(new Gap(project, affects, time)));
    }
    return add(gaps);
  }

  /** Records that these rows were copied without their facets. */
  public Future<Void> addUndivided(List<UncopiedRollups.ChangedRow> rows) {
    List<Gap> gaps = new ArrayList<>();
    for (var row : rows) {
      boolean isDay = row.bucket().tier() == RollupTier.DAY;
      Affects affects = isDay ? Affects.DAY_FACETS : Affects.HOUR_FACETS;
      gaps.add(new Gap(row.projectId(), affects, rangeOf(row.span())));
    }
    return gaps.isEmpty() ? Future.succeededFuture() : add(gaps);
  }

  private Future<Void> add(List<Gap> gaps) {
    return database.execute(
        ADD,
        ColumnArrays.of(gaps)
            .bigint(Gap::projectId)
            .text(gap -> gap.affects().key())
            .time(gap -> gap.time().lowerEndpoint())
            .time(gap -> gap.time().upperEndpoint())
            .tuple());
  }

  /**
   * Marks all history as a gap, for an index that starts empty. The gap reaches into the future,
   * because after a restore raw events may be later than all counted ones.
   */
  public Future<Void> addAllHistory() {
    return database.execute(
        """
        INSERT INTO rollup_gaps (project_id, affects, since, until)
        SELECT projects.id, 'every_figure', $1,
          greatest(max(last_occurrence) + interval '1 millisecond', $2)
        FROM projects LEFT JOIN stacks ON project_id = projects.id GROUP BY projects.id
        ON CONFLICT DO NOTHING
        """,
        Tuple.of(Sql.time(TimeRange.EARLIEST), Sql.time(Instant.now().plus(Hit.MAX_AHEAD))));
  }

  /** Finds the times in the range for which rows can replace raw events. */
  public Future<CoverageByRowKind> coverage(
      ProjectScope scope, StackBucketRetention kept, TimeRange range) {
    Tuple arguments =
        Tuple.of(Sql.time(range.start()), Sql.time(range.end()))
            .addArrayOfString(Stream.of(Affects.values()).map(Affects::key).toArray(String[]::new));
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
    for (var gap : gaps) {
      if (gap.getString("granularity") != null) {
        RowBucket uncopied = RowBucket.read(gap);
        (uncopied.tier() == RollupTier.DAY ? uncopiedDays : uncopiedHours)
            .add(rangeOf(uncopied.span(ZoneId.of(gap.getString("time_zone")))));
      }
    }
    RangeSet<Instant> ofEveryFigure = timesOf(Affects.EVERY_FIGURE, gaps);
    RangeSet<Instant> ofProjectUsers = timesOf(Affects.PROJECT_USERS, gaps);
    RowCoverage stacks =
        new RowCoverage(
                kept.zone() == null ? UTC : kept.zone(),
                ImmutableRangeSet.of(Range.atLeast(kept.hoursFrom())),
                ImmutableRangeSet.of(Range.atLeast(kept.daysFrom())))
            .without(ofEveryFigure, ofEveryFigure);
    RowCoverage copied = stacks.without(uncopiedHours, uncopiedDays);
    return new CoverageByRowKind(
        copied,
        stacks,
        copied.without(timesOf(Affects.HOUR_FACETS, gaps), timesOf(Affects.DAY_FACETS, gaps)),
        stacks.without(ofProjectUsers, ofProjectUsers));
  }

  /** A list that was cut may lack gaps of its last kind, and of all later kinds. */
  private static RangeSet<Instant> timesOf(Affects affects, List<Row> gaps) {
    if (gaps.size() == MAX_FOUND && affectsOf(gaps.get(MAX_FOUND - 1)).compareTo(affects) <= 0) {
      return ImmutableRangeSet.of(Range.all());
    }
    RangeSet<Instant> times = TreeRangeSet.create();
    for (var gap : gaps) {
      if (affects.key().equals(gap.getString("affects"))) {
        times.add(Range.closedOpen(Sql.instant(gap, "bucket"), Sql.instant(gap, "until")));
      }
    }
    return times;
  }

  /** Uncopied buckets come first in the list, and so count as the first kind. */
  private static Affects affectsOf(Row gap) {
    return Stream.of(Affects.values())
        .filter(each -> each.key().equals(gap.getString("affects")))
        .findAny()
        .orElse(Affects.EVERY_FIGURE);
  }

  private static Range<Instant> rangeOf(TimeRange span) {
    return Range.closedOpen(span.start(), span.end());
  }
}
