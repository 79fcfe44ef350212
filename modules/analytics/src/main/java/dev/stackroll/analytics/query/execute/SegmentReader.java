package dev.stackroll.analytics.query.execute;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.ResolvedQuery.ResolvedSegment;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SegmentMembers.Matched;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** Finds out who is in a query's segments. */
public final class SegmentReader {
  private record Ids(LongHashSet keys, QueryPlan plan) {}

  private final QueryContext context;
  private final ZoneId zone;
  private final SubQueryReader subQueries;

  public SegmentReader(QueryContext context, ZoneId zone) {
    this.context = context;
    this.zone = zone;
    subQueries = new SubQueryReader(context, Source.RAW, List.of());
  }

  public Future<SegmentMembers> read(List<ResolvedSegment> segments, TimeRange range) {
    if (segments.isEmpty()) {
      return Future.succeededFuture(SegmentMembers.EVERYONE);
    }
    return Future.all(segments.stream().map(each -> match(each, range)).toList())
        .compose(context.budget().onWorker(all -> SegmentMembers.of(all.list())));
  }

  private Future<Matched> match(ResolvedSegment segment, TimeRange range) {
    return new GoalNameResolver(context)
        .resolve(segment.ids().subject())
        .compose(events -> match(segment, events, range));
  }

  /** Exits are summed from what later views took back, so no one scan finds their visitors. */
  private Future<Matched> match(ResolvedSegment segment, MetricSubject events, TimeRange range) {
    var statistic = (RawStatistic) segment.ids().reading();
    Future<Ids> ids = readIds(events, statistic, range);
    if (SampleSource.EXITS.equals(events.sampleSource())) {
      return ids.map(read -> new Matched(segment.segment(), read.keys(), null, read.plan()));
    }
    Future<Ids> visitors =
        SampleSource.VISITORS.equals(events.sampleSource())
            ? ids
            : readIds(events.sampling(SampleSource.VISITORS), statistic, range);
    return Future.all(ids, visitors)
        .map(
            both -> {
              LongHashSet named = visitors.result().keys();
              context.budget().holdBytes((long) named.size() * Long.BYTES);
              return new Matched(
                  segment.segment(), ids.result().keys(), named, ids.result().plan());
            });
  }

  private Future<Ids> readIds(MetricSubject events, RawStatistic statistic, TimeRange range) {
    SubQuery query = SubQuery.ofTotal(new Metric.Aggregate(events, statistic, ""), range, zone);
    return subQueries
        .read(query, DimensionFilter.always())
        .compose(context.budget().onWorker(read -> new Ids(keysIn(read, statistic), read.plan())));
  }

  private static LongHashSet keysIn(SubQueryRead read, RawStatistic statistic) {
    ResultCell cell = read.cells().getOrDefault(GroupKey.ALL, Map.of()).get(0);
    return cell != null
            && cell.gathererOf(statistic, null) instanceof RawStatistic.KeyGatherer gatherer
        ? gatherer.keys()
        : new LongHashSet();
  }
}
