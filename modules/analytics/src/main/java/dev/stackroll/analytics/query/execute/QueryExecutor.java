package dev.stackroll.analytics.query.execute;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.ComparisonCut;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.analytics.query.plan.UtcHourFallback;
import dev.stackroll.analytics.query.result.ResultAssembler;
import dev.stackroll.analytics.query.result.ResultTable;
import dev.stackroll.analytics.query.result.RowLister;
import dev.stackroll.analytics.query.rollup.EventHistoryReader;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one analytics query. It decides what to read for the page of rows, for the totals, and for
 * the range that both are compared with.
 */
public final class QueryExecutor {
  private final QueryContext context;
  private final ResolvedQuery query;
  private final QueryBudget budget;
  private final ResultTableReader reader;
  private final Timeline timeline;
  private final @Nullable Timeline comparedTimeline;
  private final QueryPlan remarksOnCut;

  /** The compared range is read early for the groups that will probably fill the page. */
  private volatile @Nullable Prefetch prefetch;

  private record Prefetch(Set<GroupKey> groups, Future<ResultTable> table) {}

  public static Future<AnalyticsResult> execute(QueryContext context, AnalyticsQuery request) {
    return new GoalNameResolver(context)
        .resolve(request)
        .compose(context.budget().onWorker(query -> new QueryExecutor(context, query)))
        .compose(QueryExecutor::readAndAssemble);
  }

  private QueryExecutor(QueryContext context, ResolvedQuery query) {
    this.context = context;
    this.query = query;
    budget = context.budget();
    reader = new ResultTableReader(context, query);
    Optional<ComparisonCut> cut =
        Optional.ofNullable(query.comparedRange())
            .map(whole -> ComparisonCut.of(query, whole, context.rules()));
    remarksOnCut = QueryPlan.of(cut.map(ComparisonCut::remarks).stream().toList());
    List<Timeline> timelines = timelinesOf(query, cut.map(ComparisonCut::range), context);
    timeline = timelines.get(0);
    comparedTimeline = timelines.size() > 1 ? timelines.get(1) : null;
  }

  /** Rows are compared by position, so both ranges must follow the same clock. */
  private static List<Timeline> timelinesOf(
      ResolvedQuery query, Optional<TimeRange> compared, QueryContext context) {
    List<Timeline> inZone =
        Stream.concat(Stream.of(query.range()), compared.stream())
            .map(query::timelineOfRows)
            .toList();
    var fallback = new UtcHourFallback(query, context.rules().retention(), context.now());
    return inZone.stream().anyMatch(fallback::isNeededFor)
        ? inZone.stream().map(Timeline::inUtc).toList()
        : inZone;
  }

  private Future<AnalyticsResult> readAndAssemble() {
    Future<ResultTable> totals = reader.readTotals(query.range());
    return comparedTimeline == null
        ? assemble(readPage(totals, Future.succeededFuture()), totals, Future.succeededFuture())
        : readComparison(totals, comparedTimeline);
  }

  /**
   * Every group of the compared range is read, since one that is gone now still has a row. Where
   * only the top groups are wanted, the visitors are merged for those of the page alone.
   */
  private Future<AnalyticsResult> readComparison(Future<ResultTable> totals, Timeline compared) {
    Future<ResultTable> comparedTotals = reader.readTotals(compared.range());
    Future<ResultTable> everyGroup =
        wantsTopGroups()
            ? reader.readAllGroups(compared, VisitorAccuracy.UNWANTED)
            : readInFull(compared, comparedTotals);
    Future<RowLister.Listing> page = readPage(totals, everyGroup);
    Future<ResultTable> rows =
        wantsTopGroups()
            ? page.map(found -> TopGroupsFinder.groupsOf(found.rows()))
                .compose(
                    groups -> groups.isEmpty() ? everyGroup : readComparedGroups(compared, groups))
            : everyGroup;
    Future<QueryPlan> remarks = remarksOnCutThatMatter();
    return assemble(
        page,
        totals,
        Future.all(rows, comparedTotals, remarks)
            .map(
                all ->
                    new ResultAssembler.Compared(
                        rows.result(), comparedTotals.result(), remarks.result())));
  }

  /** Where the compared range ends makes no difference if it has no events. */
  private Future<QueryPlan> remarksOnCutThatMatter() {
    TimeRange whole = query.comparedRange();
    if (whole == null || remarksOnCut.isComplete()) {
      return Future.succeededFuture(remarksOnCut);
    }
    List<MetricSubject> subjects = List.copyOf(query.aggregatesBySubject().keySet());
    return new EventHistoryReader(context, whole)
        .read(subjects)
        .map(
            history ->
                subjects.stream().anyMatch(each -> history.mayHaveEventsBefore(each, whole.end())))
        .map(hasEvents -> hasEvents ? remarksOnCut : QueryPlan.of(List.of()));
  }

  private Future<AnalyticsResult> assemble(
      Future<RowLister.Listing> page,
      Future<ResultTable> totals,
      Future<ResultAssembler.Compared> compared) {
    var assembler = new ResultAssembler(query, budget);
    return Future.all(page, totals, compared)
        .compose(
            budget.onWorker(
                all -> assembler.assemble(page.result(), totals.result(), compared.result())));
  }

  /** The compared table is null without a comparison. */
  private Future<RowLister.Listing> readPage(
      Future<ResultTable> totals, Future<ResultTable> compared) {
    Future<ResultTable> everyGroup =
        wantsTopGroups()
            ? reader.readAllGroups(timeline, VisitorAccuracy.CEILING)
            : readInFull(timeline, totals);
    return Future.all(everyGroup, compared)
        .compose(both -> list(everyGroup.result(), new RowLister(query, budget, compared.result())))
        .map(this::pageOf);
  }

  private Future<RowLister.Listing> list(ResultTable everyGroup, RowLister lister) {
    Future<RowLister.Listing> all = budget.compute(() -> lister.list(everyGroup, group -> true));
    var finder = new TopGroupsFinder(reader, budget, lister, query.order(), (int) pageEnd());
    return wantsTopGroups()
        ? all.compose(ceilings -> finder.find(ceilings, this::prefetchCompared))
        : all;
  }

  private Future<ResultTable> readInFull(Timeline within, Future<ResultTable> itsTotals) {
    return isOnlyTotals() ? itsTotals : reader.readAllGroups(within, VisitorAccuracy.MERGED);
  }

  private boolean wantsTopGroups() {
    return TopGroupsFinder.canServe(query, pageEnd());
  }

  private boolean isOnlyTotals() {
    return query.groupBy().isEmpty() && query.interval() == null;
  }

  private long pageEnd() {
    AnalyticsQuery request = query.request();
    return (long) request.skip() + requireNonNullElse(request.limit(), Integer.MAX_VALUE);
  }

  private RowLister.Listing pageOf(RowLister.Listing listing) {
    int size = listing.rows().size();
    int first = Math.min(query.request().skip(), size);
    List<TableRow> page = listing.rows().subList(first, (int) Math.min(pageEnd(), size));
    QueryCostLimit.RETURNED_ROWS.check(page.size());
    return listing.withRows(page);
  }

  private void prefetchCompared(Set<GroupKey> groups) {
    if (comparedTimeline != null && !groups.isEmpty()) {
      prefetch = new Prefetch(groups, reader.readGroups(comparedTimeline, groups));
    }
  }

  private Future<ResultTable> readComparedGroups(Timeline compared, Set<GroupKey> groups) {
    Prefetch early = prefetch;
    return early != null && early.groups().containsAll(groups)
        ? early.table()
        : reader.readGroups(compared, groups);
  }
}
