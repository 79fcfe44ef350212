package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.raw.RawScanReader;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.measures.HitContribution;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads the few minutes of raw events that rollup rows leave open, as at the end of a compared
 * range that is cut short. A query's totals, its list of groups and its page all need that edge,
 * and a statement to Elasticsearch costs more than their rollup rows do. So it is read once, by
 * group.
 */
final class RawEdgeReader {
  /** A part of an hour, and up to 45 minutes between a zone's midnight and the next hour row. */
  private static final Duration LONGEST_EDGE = Duration.ofMinutes(105);

  /** All that decides what an edge holds. */
  private record Edge(
      List<TimeRange> ranges,
      String event,
      DimensionFilter filter,
      List<String> groupBy,
      Set<HitContribution.Kind> kinds,
      SubQuery.VisitorAccuracy visitors,
      Set<String> valueNames) {}

  private final QueryContext context;
  private final List<String> queryDimensions;
  private final Map<Edge, Future<Map<GroupKey, Map<Integer, ResultCell>>>> edges =
      new ConcurrentHashMap<>();

  RawEdgeReader(QueryContext context, List<String> queryDimensions) {
    this.context = context;
    this.queryDimensions = queryDimensions;
  }

  /** An edge keeps no times, so it must not have a break in it. */
  static boolean canServe(SubQuery query, SourcePlan sources) {
    List<TimeRange> raw = sources.rangesOf(null);
    Duration length =
        raw.stream()
            .map(range -> Duration.between(range.start(), range.end()))
            .reduce(Duration.ZERO, Duration::plus);
    return !raw.isEmpty()
        && raw.size() < sources.tiles().size()
        && length.compareTo(LONGEST_EDGE) <= 0
        && !query.timeline().nextBreak(raw.get(0).start()).isBefore(raw.get(raw.size() - 1).end());
  }

  Future<Void> read(
      SubQuery query, List<TimeRange> ranges, DimensionFilter wantedGroups, CellCollector into) {
    SubQuery byGroup =
        query.inDetail(
            DimensionNames.stored(
                Stream.concat(queryDimensions.stream(), query.groupBy().stream())));
    var edge =
        new Edge(
            ranges,
            byGroup.event(),
            byGroup.filter(),
            byGroup.groupBy(),
            byGroup.kinds(),
            byGroup.visitors(),
            byGroup.valueNames());
    Instant time = ranges.get(0).start();
    Consumer<Map.Entry<GroupKey, Map<Integer, ResultCell>>> addIfWanted =
        group -> {
          DimensionFilter.Lookup stored = name -> group.getKey().get(edge.groupBy().indexOf(name));
          DimensionFilter.Lookup dimensions = query.timeline().withTimeDimensions(time, stored);
          if (wantedGroups.holds(dimensions)) {
            group.getValue().values().forEach(cell -> into.addCell(time, dimensions, cell));
          }
        };
    return edges
        .computeIfAbsent(edge, unread -> scan(byGroup, ranges))
        .compose(cells -> context.budget().consume(cells.entrySet(), addIfWanted));
  }

  private Future<Map<GroupKey, Map<Integer, ResultCell>>> scan(
      SubQuery query, List<TimeRange> ranges) {
    var cells = new CellCollector(query, context.budget());
    return RawScanReader.readAll(context, query, ranges, cells).map(read -> cells.finish());
  }
}
