package dev.stackroll.analytics.query;

import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the first rows of a long list without merging every group's visitors. The stores first give
 * each group a ceiling, which is a plain sum. Only groups whose ceiling reaches the page are then
 * read in full, so the page is the one that reading all would give.
 */
record Leaders(Sources reader, Run run, Order order, int wantedRows) {
  /** A few more than the page are read at once, which usually saves a second round. */
  private static final int SPARE_GROUPS = 3;

  static boolean canServe(Question query, long wantedRows) {
    return wantedRows <= Sources.MAX_NAMED_GROUPS
        && query.interval() == null
        && query.request().limitPerBucket() == null
        && query.segments().isEmpty()
        && query.aggregatesBySubject().keySet().stream().allMatch(each -> each.sampled() == null)
        && query.groupBy().stream().anyMatch(DimensionNames::isStored)
        && query.columns().stream().anyMatch(Metric::needsVisitors)
        && query.having().stream()
            .noneMatch(each -> query.columns().get(each.column()).needsVisitors())
        && query.order().bearsCeilings();
  }

  /** The consumer is told early which groups will probably fill the page. */
  Future<Readings.Listing> find(Timeline timeline, Consumer<Set<Group>> onLikelyGroups) {
    return reader
        .readAllGroups(timeline, SubQuery.Visitors.CEILING)
        .compose(run.onWorker(ceilings -> ceilings.list(run)))
        .compose(ranked -> readTop(timeline, ranked.rows(), onLikelyGroups).map(ranked::withRows));
  }

  private Future<List<Entry>> readTop(
      Timeline timeline, List<Entry> ceilings, Consumer<Set<Group>> onLikelyGroups) {
    List<Entry> likely = ceilings.subList(0, Math.min(ceilings.size(), wantedRows + SPARE_GROUPS));
    List<Entry> others = ceilings.subList(likely.size(), ceilings.size());
    onLikelyGroups.accept(groupsOf(likely));
    return readInFull(timeline, likely).compose(known -> addRivals(timeline, known, others));
  }

  /** A rival is a group whose ceiling could still displace one of the known rows from the page. */
  private Future<List<Entry>> addRivals(Timeline timeline, List<Entry> known, List<Entry> others) {
    return run.compute(() -> others.stream().filter(row -> mayReachPage(row, known)).toList())
        .compose(rivals -> readInFull(timeline, rivals))
        .compose(
            run.onWorker(
                rivals -> Stream.concat(known.stream(), rivals.stream()).sorted(order).toList()));
  }

  private boolean mayReachPage(Entry ceiling, List<Entry> known) {
    return known.size() < wantedRows || order.mayPrecede(ceiling, known.get(wantedRows - 1));
  }

  /** Sums are read again too, so that a row is of one moment while events arrive. */
  private Future<List<Entry>> readInFull(Timeline timeline, List<Entry> rows) {
    if (rows.isEmpty()) {
      return Future.succeededFuture(rows);
    }
    Set<Group> groups = groupsOf(rows);
    return reader
        .readGroups(timeline, groups)
        .compose(
            run.onWorker(
                table ->
                    table.list(run).rows().stream()
                        .filter(row -> groups.contains(row.group()))
                        .toList()));
  }

  static Set<Group> groupsOf(List<Entry> rows) {
    return rows.stream().map(Entry::group).collect(Collectors.toSet());
  }
}
