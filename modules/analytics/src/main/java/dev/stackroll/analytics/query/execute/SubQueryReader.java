package dev.stackroll.analytics.query.execute;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SourcePlanner;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.analytics.query.raw.RawScanReader;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.analytics.query.rollup.RollupRowReader;
import dev.stackroll.analytics.query.rollup.RollupStatement;
import dev.stackroll.analytics.query.rollup.RollupStatement.KeyRange;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.rollup.measures.ValueSums;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plans a sub-query, and reads its rollup rows and its raw events at the same time.
 *
 * @param spareDimensions those that a rollup definition may have beside the sub-query's own
 */
public record SubQueryReader(
    QueryContext context, Source allowedSource, List<String> spareDimensions) {
  /** The cells are keyed by group, and then by position on the timeline. */
  record Read(Map<GroupKey, Map<Integer, ResultCell>> cells, QueryPlan plan) {
    Read withRemarks(List<String> warnings, List<String> notices) {
      var remarks = new QueryPlan(List.of(), List.of(), warnings, notices);
      return new Read(cells, QueryPlan.of(List.of(plan, remarks)));
    }
  }

  /** {@code wantedGroups} narrows what is read, but has no say in the choice of sources. */
  Future<Read> read(SubQuery query, DimensionFilter wantedGroups) {
    if (query.needsRawEvents() && allowedSource == Source.ROLLUPS) {
      throw invalid(
          "Only raw events can give segments, percentiles, histograms, first, last, distinct,"
              + " $session and sessions with errors. Set source to auto.");
    }
    return read(query, wantedGroups, query.needsRawEvents() ? Source.RAW : allowedSource);
  }

  /** Finds out who is in the segments. Their ids stay in Java, and never go to Elasticsearch. */
  public Future<SegmentMembers> readMembers(
      List<ResolvedQuery.ResolvedSegment> segments, TimeRange range, ZoneId zone) {
    return Future.all(segments.stream().map(each -> readIds(each, range, zone)).toList())
        .map(all -> new SegmentMembers(all.list()));
  }

  private Future<SegmentMembers.Matched> readIds(
      ResolvedQuery.ResolvedSegment segment, TimeRange range, ZoneId zone) {
    List<String> dimensions = segment.ids().subject().where().dimensions().toList();
    var timeline = new Timeline(range, zone, null, dimensions);
    SubQuery query =
        SubQuery.of(
            List.of(segment.ids()),
            DimensionFilter.always(),
            List.of(),
            timeline,
            VisitorAccuracy.UNWANTED,
            SegmentMembers.EVERYONE);
    return read(query, DimensionFilter.always())
        .map(read -> new SegmentMembers.Matched(segment.segment(), idsIn(read), read.plan()));
  }

  private static LongHashSet idsIn(Read read) {
    ResultCell cell = read.cells().getOrDefault(GroupKey.ALL, Map.of()).get(0);
    return cell != null
            && cell.gathererOf(new RawStatistic.Distinct())
                instanceof RawStatistic.DistinctKeys distinctKeys
        ? distinctKeys.all
        : new LongHashSet();
  }

  private Future<Read> read(SubQuery query, DimensionFilter wantedGroups, Source source) {
    QueryBudget budget = context.budget();
    SubQuery narrowed = query.narrowed(wantedGroups);
    var collector = new CellCollector(narrowed, budget);
    var planner = new SourcePlanner(context.rules(), context.now(), source, query);
    Future<Read> firstRead =
        budget
            .compute(() -> planner.plan(spareDimensions))
            .compose(sources -> readSources(narrowed, sources, collector));
    if (query.valueNames().isEmpty() || source == Source.RAW) {
      return firstRead;
    }
    return firstRead
        .compose(budget.onWorker(read -> collector.lostValue()))
        .compose(
            lost ->
                lost.isEmpty()
                    ? firstRead
                    : recoverLostValue(lost.get(), firstRead.result(), query, wantedGroups));
  }

  /** Only raw events know of a value that found no room in a rollup row. */
  private Future<Read> recoverLostValue(
      String valueName, Read incomplete, SubQuery query, DimensionFilter wantedGroups) {
    List<String> remark =
        List.of(
            "Rollup rows hold only %d values, and had no room for %s."
                .formatted(ValueSums.MAX_NAMES, Text.quoted(valueName)));
    return allowedSource == Source.ROLLUPS
        ? Future.succeededFuture(incomplete.withRemarks(remark, List.of()))
        : read(query, wantedGroups, Source.RAW).map(raw -> raw.withRemarks(List.of(), remark));
  }

  private Future<Read> readSources(SubQuery query, SourcePlan sources, CellCollector collector) {
    return Future.all(
            readRollupRows(query, sources, collector), readRawEvents(query, sources, collector))
        .compose(context.budget().onWorker(both -> new Read(collector.finish(), sources.plan())));
  }

  private Future<?> readRollupRows(SubQuery query, SourcePlan sources, CellCollector collector) {
    if (sources.tiles().stream().allMatch(tile -> tile.tier() == null)) {
      return Future.succeededFuture();
    }
    // Ceilings are the one long sum, and the rows shown are read again, so halves can run at once.
    Stream<KeyRange> keyRanges =
        query.visitors() == VisitorAccuracy.CEILING && sources.index() == null
            ? Stream.of(KeyRange.LOWER_KEYS, KeyRange.UPPER_KEYS)
            : Stream.of(KeyRange.ALL);
    return Future.all(
        keyRanges.map(keyRange -> readKeyRange(query, sources, keyRange, collector)).toList());
  }

  private Future<Void> readKeyRange(
      SubQuery query, SourcePlan sources, KeyRange keyRange, CellCollector collector) {
    QueryBudget budget = context.budget();
    ZoneId zone = context.rules().zone();
    return budget
        .compute(() -> new RollupStatement(context.projectId(), zone, query, sources, keyRange))
        .map(statement -> new RollupRowReader(budget, zone, query, statement, collector))
        .compose(reader -> context.database().transaction(reader::read));
  }

  private Future<?> readRawEvents(SubQuery query, SourcePlan sources, CellCollector collector) {
    List<TimeRange> ranges = sources.rangesOf(null);
    List<RawScan> scans = ranges.isEmpty() ? List.of() : RawScan.of(query);
    return Future.all(
        scans.stream()
            .map(scan -> new RawScanReader(context, query, scan, collector).read(ranges))
            .toList());
  }
}
