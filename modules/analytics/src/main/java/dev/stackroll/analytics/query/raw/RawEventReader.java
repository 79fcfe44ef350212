package dev.stackroll.analytics.query.raw;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SegmentMembers.Portion;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Condition;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads the raw events of one query's sub-queries, and chooses the plan of each scan by the number
 * of its documents. The totals, the list of groups and the page all need the same events, so a scan
 * is read once for all of them wherever its groups can be added up.
 */
public final class RawEventReader {
  /** This is well within Elasticsearch's limit on clauses. */
  private static final int RANGES_AT_ONCE = 200;

  /** Estimates are wasted on a series whose buckets mostly need an exact count. */
  private static final int BUCKETS_OF_THE_SMALLEST_ESTIMATE = 10;

  /** All that decides what a scan's shared groups hold. */
  private record Sharing(
      String event,
      SegmentMembers members,
      Portion portion,
      RawScan scan,
      List<TimeRange> ranges,
      DimensionFilter filter,
      List<String> dimensions,
      VisitorTally tally) {}

  private final QueryContext context;
  private final List<String> queryDimensions;
  private final RawScanLimits limits;
  private final DocumentCounter counter;
  private final Map<Sharing, Future<Optional<SharedRawGroups>>> shared = new ConcurrentHashMap<>();

  public RawEventReader(QueryContext context, List<String> queryDimensions) {
    this.context = context;
    this.queryDimensions = queryDimensions;
    limits = RawScanLimits.of(context);
    counter = new DocumentCounter(context.esql());
  }

  /** Runs all scans of a sub-query at once, for the time that its plan leaves to raw events. */
  public Future<Void> read(
      SubQuery query, SourcePlan sources, DimensionFilter wantedGroups, CellCollector collector) {
    QueryBudget budget = context.budget();
    boolean isOnlySource = sources.tiles().size() == 1;
    return budget.inSequence(
        Lists.partition(sources.rangesOf(null), RANGES_AT_ONCE),
        ranges ->
            budget.inSequence(
                query.members().portions(),
                portion ->
                    readAtOnce(
                        scansOf(query, portion, ranges, isOnlySource), wantedGroups, collector)));
  }

  private List<ScanRead> scansOf(
      SubQuery query, Portion portion, List<TimeRange> ranges, boolean isOnlySource) {
    return RawScan.of(query).stream()
        .map(scan -> new ScanRead(query.within(portion), portion, scan, ranges, isOnlySource))
        .toList();
  }

  private static Future<Void> readAtOnce(
      List<ScanRead> scans, DimensionFilter wantedGroups, CellCollector collector) {
    return Future.all(scans.stream().map(scan -> scan.into(collector, wantedGroups)).toList())
        .mapEmpty();
  }

  /** One scan of one sub-query. */
  private final class ScanRead {
    private final SubQuery query;
    private final Portion portion;
    private final RawScan scan;
    private final List<TimeRange> ranges;
    private final TimeRange span;

    /** Visitors can be counted in Elasticsearch only if each cell is one of its groups. */
    private final boolean canCountVisitors;

    ScanRead(
        SubQuery query,
        Portion portion,
        RawScan scan,
        List<TimeRange> ranges,
        boolean isOnlySource) {
      this.query = query;
      this.portion = portion;
      this.scan = scan;
      this.ranges = ranges;
      span = ranges.get(0).span(ranges.get(ranges.size() - 1));
      canCountVisitors =
          isOnlySource
              && query.members().areEveryone()
              && RawGroupStatement.isFilteredExactly(query)
              && !query.timeline().hasBreaksInsideBuckets();
    }

    Future<Void> into(CellCollector collector, DimensionFilter wantedGroups) {
      return counter
          .count(query.event(), documentsOf(query))
          .compose(
              count ->
                  count == 0 ? Future.succeededFuture() : into(collector, wantedGroups, count));
    }

    private Future<Void> into(CellCollector collector, DimensionFilter wantedGroups, long count) {
      SubQuery narrowed = query.narrowed(wantedGroups);
      return sharedGroups(count)
          .compose(
              groups ->
                  groups.isEmpty()
                      ? run(narrowed, count, tallyFor(narrowed, count), addingTo(collector))
                      : context
                          .budget()
                          .consume(
                              List.of(groups.get()),
                              all -> all.addTo(collector, query.timeline(), wantedGroups)));
    }

    /** The result is empty if this read cannot be added up from shared groups. */
    private Future<Optional<SharedRawGroups>> sharedGroups(long count) {
      List<String> dimensions =
          DimensionNames.stored(Stream.concat(queryDimensions.stream(), query.groupBy().stream()));
      boolean canShare =
          query.sampleSource() == null && !span.contains(query.timeline().nextBreak(span.start()));
      return sharedTally(count, dimensions)
          .filter(tally -> canShare)
          .map(
              tally ->
                  new Sharing(
                      query.event(),
                      query.members(),
                      portion,
                      scan,
                      ranges,
                      query.filter(),
                      dimensions,
                      tally))
          .map(sharing -> shared.computeIfAbsent(sharing, unread -> readShared(unread, count)))
          .orElse(Future.succeededFuture(Optional.empty()));
    }

    private Optional<VisitorTally> sharedTally(long count, List<String> dimensions) {
      if (!scan.countsVisitors()) {
        return Optional.of(VisitorTally.NONE);
      }
      if (!canCountVisitors || count <= limits.alwaysListedEvents()) {
        return Optional.of(VisitorTally.LISTED);
      }
      // Counts of visitors do not add up, so they serve only a read of the very same groups.
      return count <= limits.eventsWithoutEstimates() && query.groupBy().containsAll(dimensions)
          ? Optional.of(VisitorTally.EXACT)
          : Optional.empty();
    }

    private Future<Optional<SharedRawGroups>> readShared(Sharing sharing, long count) {
      var groups = new SharedRawGroups(scan, limits.sharedBytes());
      return run(query.groupedBy(sharing.dimensions()), count, sharing.tally(), groups::add)
          .map(
              done -> {
                context.budget().holdBytes(groups.bytes());
                return Optional.of(groups);
              })
          .recover(
              failure ->
                  failure instanceof SharedRawGroups.TooMany
                      ? Future.succeededFuture(Optional.empty())
                      : Future.failedFuture(failure));
    }

    /** The count is that of all groups, so that every page of a list is counted in the same way. */
    private VisitorTally tallyFor(SubQuery narrowed, long count) {
      if (!scan.countsVisitors()) {
        return VisitorTally.NONE;
      }
      if (query.visitors() == SubQuery.VisitorAccuracy.CEILING) {
        return VisitorTally.CEILING;
      }
      if (!canCountVisitors) {
        return VisitorTally.LISTED;
      }
      int buckets = query.timeline().positions();
      long scale = Math.max(1, buckets / BUCKETS_OF_THE_SMALLEST_ESTIMATE);
      return count > scale * limits.eventsWithoutEstimates()
              && maxCellsOf(narrowed) <= RawScanReader.MAX_ESTIMATED_GROUPS
          ? VisitorTally.ESTIMATED
          : VisitorTally.EXACT;
    }

    private static long maxCellsOf(SubQuery narrowed) {
      return narrowed.groupBy().stream()
          .map(narrowed.filter()::choicesOf)
          .mapToLong(choices -> choices.map(DimensionFilter.OneOf::size).orElse(Integer.MAX_VALUE))
          .reduce(narrowed.timeline().positions(), LongMath::saturatedMultiply);
    }

    private Consumer<RawGroup> addingTo(CellCollector collector) {
      SampleSource sampled = query.sampleSource();
      return group -> {
        RawGroup.Key key = group.key();
        DimensionFilter.Lookup values = key.on(query.timeline());
        if (sampled == null) {
          collector.add(key.time(), values, group.measures(scan), group.countedVisitors());
        } else {
          collector.gather(key.time(), values, group.currency(), group.samples(sampled));
        }
      };
    }

    private Future<Void> run(
        SubQuery part, long count, VisitorTally tally, Consumer<RawGroup> sink) {
      return new FrequentValueSplitter(
              context,
              counter.indexOf(query.event()),
              (piece, into) ->
                  new RawScanReader(context, counter, piece, scan, into)
                      .read(documentsOf(piece), count, span, tally))
          .read(part, documentsOf(part), count, sink);
    }

    private Condition documentsOf(SubQuery part) {
      List<Condition> times =
          ranges.stream().map(range -> RawEventFilter.during(scan.time(), range)).toList();
      return Condition.all(
          context.inProject(),
          portion.visitors(),
          scan.documents(),
          RawEventFilter.of(part.filter(), scan),
          Condition.any(times));
    }
  }
}
