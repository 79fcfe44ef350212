package dev.stackroll.analytics.query;

import static java.util.Objects.requireNonNullElse;

import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.AnalyticsResult;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs one analytics query. It decides what to read for the page of rows, for the totals, and for
 * the range that both are compared with.
 */
public final class Answer {
  private final Question query;
  private final Run run;
  private final Sources reader;
  private final Timeline timeline;
  private final @Nullable Timeline comparedTimeline;

  /** The compared range is read early for the groups that will probably fill the page. */
  private volatile @Nullable Prefetch prefetch;

  private record Prefetch(Set<Group> groups, Future<Readings> table) {}

  public static Future<AnalyticsResult> execute(QueryContext context, AnalyticsQuery request) {
    var resolver = new QueryResolver(context.rules(), context.limits());
    return context
        .run()
        .compute(() -> new Answer(context, resolver.resolve(request)))
        .compose(Answer::readAndAssemble);
  }

  private Answer(QueryContext context, Question query) {
    this.query = query;
    run = context.run();
    reader = new Sources(context, query);
    timeline = query.timelineOfRows(query.range());
    comparedTimeline =
        query.comparedRange() == null ? null : query.timelineOfRows(query.comparedRange());
  }

  private Future<AnalyticsResult> readAndAssemble() {
    Future<Readings> totals = reader.readTotals(query.range());
    Future<Readings.Listing> page = readRows(totals).map(this::pageOf);
    Future<ResultAssembler.Compared> compared =
        comparedTimeline == null ? Future.succeededFuture() : readCompared(comparedTimeline, page);
    var assembler = new ResultAssembler(query, run);
    return Future.all(page, totals, compared)
        .compose(
            run.onWorker(
                all -> assembler.assemble(page.result(), totals.result(), compared.result())));
  }

  private Future<Readings.Listing> readRows(Future<Readings> totals) {
    if (Leaders.canServe(query, pageEnd())) {
      return new Leaders(reader, run, query.order(), (int) pageEnd())
          .find(timeline, this::prefetchCompared);
    }
    return (isOnlyTotals() ? totals : reader.readAllGroups(timeline, SubQuery.Visitors.MERGED))
        .compose(run.onWorker(table -> table.list(run)));
  }

  private boolean isOnlyTotals() {
    return query.groupBy().isEmpty() && query.interval() == null;
  }

  private long pageEnd() {
    AnalyticsQuery request = query.request();
    return (long) request.skip() + requireNonNullElse(request.limit(), Integer.MAX_VALUE);
  }

  private Readings.Listing pageOf(Readings.Listing listing) {
    int size = listing.rows().size();
    int first = Math.min(query.request().skip(), size);
    List<Entry> page = listing.rows().subList(first, (int) Math.min(pageEnd(), size));
    Limit.RETURNED_ROWS.check(page.size());
    return listing.withRows(page);
  }

  /** Only the page's groups are read in the compared range, so a grouped query waits for it. */
  private Future<ResultAssembler.Compared> readCompared(
      Timeline compared, Future<Readings.Listing> page) {
    Future<Readings> totals = reader.readTotals(compared.range());
    Future<Readings> rows;
    if (isOnlyTotals()) {
      rows = totals;
    } else if (query.groupBy().isEmpty() || query.hasTotalThatSumsRows()) {
      rows = reader.readAllGroups(compared, SubQuery.Visitors.MERGED);
    } else {
      rows =
          page.compose(run.onWorker(found -> Leaders.groupsOf(found.rows())))
              .compose(groups -> groups.isEmpty() ? totals : readComparedGroups(compared, groups));
    }
    return Future.all(rows, totals)
        .map(both -> new ResultAssembler.Compared(rows.result(), totals.result()));
  }

  private void prefetchCompared(Set<Group> groups) {
    if (comparedTimeline != null && !groups.isEmpty()) {
      prefetch = new Prefetch(groups, reader.readGroups(comparedTimeline, groups));
    }
  }

  private Future<Readings> readComparedGroups(Timeline compared, Set<Group> groups) {
    Prefetch early = prefetch;
    return early != null && early.groups().containsAll(groups)
        ? early.table()
        : reader.readGroups(compared, groups);
  }
}
