package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.RowOrder;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.result.RowLister;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the first rows of a long list without merging every group's visitors. The stores first give
 * each group a ceiling, which is a plain sum. Only groups whose ceiling reaches the page are then
 * read in full, so the page is the one that reading all would give.
 */
record TopGroupsFinder(
    ResultTableReader reader,
    QueryBudget budget,
    RowLister lister,
    RowOrder order,
    int wantedRows) {
  /** A few more than the page are read at once, which usually saves a second round. */
  private static final int SPARE_GROUPS = 3;

  static boolean canServe(ResolvedQuery query, long wantedRows) {
    return LongListRanker.canServe(query, wantedRows)
        && query.segments().isEmpty()
        && query.aggregatesBySubject().keySet().stream()
            .allMatch(each -> each.sampleSource() == null)
        && query.columns().stream().anyMatch(Metric::needsVisitors)
        && query.having().stream()
            .noneMatch(each -> query.columns().get(each.column()).needsVisitors())
        && query.order().canRankByCeilings();
  }

  /** The consumer is told early which groups will probably fill the page. */
  Future<RowLister.Listing> find(
      RowLister.Listing ceilings, Consumer<Set<GroupKey>> onLikelyGroups) {
    return readTop(ceilings.table().timeline(), ceilings.rows(), onLikelyGroups)
        .map(ceilings::withRows);
  }

  private Future<List<TableRow>> readTop(
      Timeline timeline, List<TableRow> ceilings, Consumer<Set<GroupKey>> onLikelyGroups) {
    List<TableRow> likely =
        ceilings.subList(0, Math.min(ceilings.size(), wantedRows + SPARE_GROUPS));
    List<TableRow> others = ceilings.subList(likely.size(), ceilings.size());
    onLikelyGroups.accept(groupsOf(likely));
    return readInFull(timeline, likely)
        .compose(budget.onWorker(known -> known.stream().sorted(order.among(ceilings)).toList()))
        .compose(known -> addRivals(timeline, known, others, ceilings));
  }

  /** A rival is a group whose ceiling could still displace one of the known rows from the page. */
  private Future<List<TableRow>> addRivals(
      Timeline timeline, List<TableRow> known, List<TableRow> others, List<TableRow> ceilings) {
    return budget
        .compute(() -> others.stream().filter(mayReachPage(known, ceilings)).toList())
        .compose(rivals -> readInFull(timeline, rivals))
        .compose(
            budget.onWorker(
                rivals ->
                    Stream.concat(known.stream(), rivals.stream())
                        .sorted(order.among(ceilings))
                        .toList()));
  }

  private Predicate<TableRow> mayReachPage(List<TableRow> known, List<TableRow> ceilings) {
    return known.size() < wantedRows
        ? ceiling -> true
        : order.mayPrecede(known.get(wantedRows - 1), ceilings);
  }

  /** Sums are read again too, so that a row is of one moment while events arrive. */
  private Future<List<TableRow>> readInFull(Timeline timeline, List<TableRow> rows) {
    if (rows.isEmpty()) {
      return Future.succeededFuture(rows);
    }
    Set<GroupKey> groups = groupsOf(rows);
    return reader
        .readGroups(timeline, groups)
        .compose(budget.onWorker(table -> lister.list(table, groups::contains).rows()));
  }

  static Set<GroupKey> groupsOf(List<TableRow> rows) {
    return rows.stream().map(TableRow::group).collect(Collectors.toSet());
  }
}
