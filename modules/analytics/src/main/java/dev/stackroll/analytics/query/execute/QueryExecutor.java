package dev.stackroll.analytics.query.execute;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.TooManyGroups;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.analytics.query.plan.UtcHourFallback;
import dev.stackroll.analytics.query.result.ResultAssembler;
import dev.stackroll.analytics.query.result.ResultTable;
import dev.stackroll.analytics.query.result.RowLister;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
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

  /** The compared range is read early for the groups that will probably fill the page. */
  private volatile @Nullable Prefetch prefetch;

  private record Prefetch(Set<GroupKey> groups, Future<ResultTable> table) {}

  public static Future<AnalyticsResult> execute(QueryContext context, AnalyticsQuery request) {
    return new GoalNameResolver(context)
        .resolve(request)
        .compose(
            query ->
                query.comparedRange() == null
                    ? run(context, query, null)
                    : new ComparisonRunner(context, query, query.comparedRange()).run());
  }

  /** The compared range is null without a comparison. */
  static Future<AnalyticsResult> run(
      QueryContext context, ResolvedQuery query, @Nullable TimeRange compared) {
    Function<QueryContext, Future<QueryExecutor>> start =
        within -> within.budget().compute(() -> new QueryExecutor(within, query, compared));
    if (!LongListRanker.canServe(query, pageEnd(query))) {
      return start.apply(context).compose(QueryExecutor::readAndAssemble);
    }
    return context
        .forSection(whole -> start.apply(whole).compose(QueryExecutor::readAndAssemble))
        .recover(
            failure ->
                TooManyGroups.behind(failure)
                    .map(
                        overflow ->
                            start.apply(context).compose(again -> again.readLongList(overflow)))
                    .orElseGet(() -> Future.failedFuture(failure)));
  }

  private QueryExecutor(QueryContext context, ResolvedQuery query, @Nullable TimeRange compared) {
    this.context = context;
    this.query = query;
    budget = context.budget();
    reader = new ResultTableReader(context, query);
    List<Timeline> timelines = timelinesOf(query, compared, context);
    timeline = timelines.get(0);
    comparedTimeline = timelines.size() > 1 ? timelines.get(1) : null;
  }

  /** Rows are compared by position, so both ranges must follow the same clock. */
  private static List<Timeline> timelinesOf(
      ResolvedQuery query, @Nullable TimeRange compared, QueryContext context) {
    List<Timeline> inZone =
        Stream.concat(Stream.of(query.range()), Stream.ofNullable(compared))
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
    Future<ResultTable> everyGroup = readEveryGroup(compared, comparedTotals);
    Future<RowLister.Listing> page = readPage(totals, everyGroup);
    Future<ResultTable> rows =
        wantsTopGroups()
            ? page.map(found -> TopGroupsFinder.groupsOf(found.rows()))
                .compose(
                    groups -> groups.isEmpty() ? everyGroup : readComparedGroups(compared, groups))
            : everyGroup;
    return assemble(page, totals, compared(rows, comparedTotals));
  }

  private Future<AnalyticsResult> readLongList(TooManyGroups overflow) {
    Future<ResultTable> totals = reader.readTotals(query.range());
    List<Timeline> timelines =
        Stream.concat(Stream.of(timeline), Stream.ofNullable(comparedTimeline)).toList();
    Future<RowLister.Listing> page =
        LongListRanker.rank(context, query, timelines, (int) pageEnd(query), overflow)
            .map(this::pageOf);
    Timeline compared = comparedTimeline;
    if (compared == null) {
      return assemble(page, totals, Future.succeededFuture());
    }
    Future<ResultTable> rows =
        page.compose(found -> reader.readGroups(compared, TopGroupsFinder.groupsOf(found.rows())));
    return assemble(page, totals, compared(rows, reader.readTotals(compared.range())));
  }

  private static Future<ResultAssembler.Compared> compared(
      Future<ResultTable> rows, Future<ResultTable> totals) {
    return Future.all(rows, totals)
        .map(both -> new ResultAssembler.Compared(rows.result(), totals.result()));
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
    Future<ResultTable> everyGroup = readEveryGroup(timeline, totals);
    return Future.all(everyGroup, compared)
        .compose(both -> list(everyGroup.result(), new RowLister(query, budget, compared.result())))
        .map(this::pageOf);
  }

  private Future<RowLister.Listing> list(ResultTable everyGroup, RowLister lister) {
    Future<RowLister.Listing> all = budget.compute(() -> lister.list(everyGroup, group -> true));
    var finder = new TopGroupsFinder(reader, budget, lister, query.order(), (int) pageEnd(query));
    return wantsTopGroups()
        ? all.compose(ceilings -> finder.find(ceilings, this::prefetchCompared))
        : all;
  }

  private Future<ResultTable> readEveryGroup(Timeline within, Future<ResultTable> itsTotals) {
    VisitorAccuracy accuracy = wantsTopGroups() ? VisitorAccuracy.CEILING : VisitorAccuracy.MERGED;
    return isOnlyTotals() ? itsTotals : reader.readAllGroups(within, accuracy);
  }

  private boolean wantsTopGroups() {
    return TopGroupsFinder.canServe(query, pageEnd(query));
  }

  private boolean isOnlyTotals() {
    return query.groupBy().isEmpty() && query.interval() == null;
  }

  private static long pageEnd(ResolvedQuery query) {
    AnalyticsQuery request = query.request();
    return (long) request.skip() + requireNonNullElse(request.limit(), Integer.MAX_VALUE);
  }

  private RowLister.Listing pageOf(RowLister.Listing listing) {
    int size = listing.rows().size();
    int first = Math.min(query.request().skip(), size);
    List<TableRow> page = listing.rows().subList(first, (int) Math.min(pageEnd(query), size));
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
