package dev.stackroll.analytics.query.execute;

import com.google.common.collect.Maps;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.analytics.query.result.ResultTable;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one range of a query into a table. It runs one sub-query for each subject, all at once. */
final class ResultTableReader {
  /** More groups than this are not worth naming to a store. */
  static final int MAX_NAMED_GROUPS = 1_000;

  private final QueryContext context;
  private final ResolvedQuery query;
  private final SubQueryReader subQueries;
  private final ConversionReader conversions;
  private final Map<TimeRange, Future<SegmentMembers>> membersByRange = new ConcurrentHashMap<>();

  ResultTableReader(QueryContext context, ResolvedQuery query) {
    this.context = context;
    this.query = query;
    subQueries = new SubQueryReader(context, query.request().source(), query.groupBy());
    conversions = new ConversionReader(context, query, subQueries);
  }

  Future<ResultTable> readTotals(TimeRange range) {
    Timeline timeline = query.timelineOfTotals(range);
    return query.request().has(AnalyticsQuery.Option.NO_TOTALS)
        ? Future.succeededFuture(join(timeline, Map.of(), SegmentMembers.EVERYONE))
        : read(timeline, List.of(), DimensionFilter.always(), VisitorAccuracy.MERGED);
  }

  Future<ResultTable> readAllGroups(Timeline timeline, VisitorAccuracy accuracy) {
    return read(timeline, query.groupBy(), DimensionFilter.always(), accuracy);
  }

  /** The table may hold other groups too. */
  Future<ResultTable> readGroups(Timeline timeline, Set<GroupKey> groups) {
    return readGroups(
        timeline, groups.size() > MAX_NAMED_GROUPS ? DimensionFilter.always() : filterFor(groups));
  }

  Future<ResultTable> readGroups(Timeline timeline, DimensionFilter wanted) {
    return read(timeline, query.groupBy(), wanted, VisitorAccuracy.MERGED);
  }

  private DimensionFilter filterFor(Set<GroupKey> groups) {
    DimensionFilter filter = DimensionFilter.always();
    for (String dimension : DimensionNames.stored(query.groupBy().stream())) {
      int index = query.groupBy().indexOf(dimension);
      Set<String> values =
          groups.stream()
              .map(group -> group.get(index))
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
      boolean orMissing = groups.stream().anyMatch(group -> group.get(index) == null);
      filter = filter.and(new DimensionFilter.OneOf(dimension, values, orMissing));
    }
    return filter;
  }

  private Future<ResultTable> read(
      Timeline timeline,
      List<String> groupBy,
      DimensionFilter wantedGroups,
      VisitorAccuracy accuracy) {
    return membersByRange
        .computeIfAbsent(
            timeline.range(),
            range -> new SegmentReader(context, query.zone()).read(query.segments(), range))
        .compose(
            members -> {
              Map<MetricSubject, Future<SubQueryRead>> reads = new LinkedHashMap<>();
              for (List<Metric.Aggregate> aggregates : query.aggregatesBySubject().values()) {
                SubQuery subQuery =
                    SubQuery.of(aggregates, query.filter(), groupBy, timeline, accuracy, members);
                reads.putAll(readInEachRole(aggregates, subQuery, wantedGroups));
              }
              return Future.all(List.copyOf(reads.values()))
                  .map(all -> join(timeline, Maps.transformValues(reads, Future::result), members));
            });
  }

  /** The aggregates share a subject and a read, from which those with a role go on. */
  private Map<MetricSubject, Future<SubQueryRead>> readInEachRole(
      List<Metric.Aggregate> aggregates, SubQuery subQuery, DimensionFilter wantedGroups) {
    MetricSubject plain = aggregates.get(0).subject().withoutRole();
    Future<SubQueryRead> shared =
        subQueries.read(subQuery, plain.withoutIgnoredTerms(wantedGroups));
    Map<MetricSubject, Future<SubQueryRead>> reads = new LinkedHashMap<>(Map.of(plain, shared));
    for (Metric.Aggregate aggregate : aggregates) {
      reads.computeIfAbsent(
          aggregate.subject(),
          subject ->
              shared.compose(read -> conversions.complete(subject, subQuery, wantedGroups, read)));
    }
    return reads;
  }

  private ResultTable join(
      Timeline timeline, Map<MetricSubject, SubQueryRead> reads, SegmentMembers members) {
    Stream<QueryPlan> plans = reads.values().stream().map(SubQueryRead::plan);
    return new ResultTable(
        query,
        timeline,
        Map.copyOf(Maps.transformValues(reads, SubQueryRead::cells)),
        Map.copyOf(Maps.transformValues(reads, SubQueryRead::lacked)),
        QueryPlan.of(Stream.concat(plans, Stream.of(members.plan())).toList()));
  }
}
