package dev.stackroll.analytics.query;

import dev.stackroll.model.bus.QueryPlan;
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
 *
 * @param likelyGroups is told early which groups will probably fill the page
 */
record Leaders(Sources sources, Timeline timeline, int wanted, Consumer<Set<Group>> likelyGroups) {
  /**
   * Rows in order, from the first to at least the end of the page.
   *
   * @param total the length of the whole list
   */
  record Listing(List<Entry> rows, int total, QueryPlan plan) {}

  /** A few more than the page are read at once, which usually saves a second round. */
  private static final int SPARE_GROUPS = 3;

  static boolean canServe(Question question, long wanted) {
    return wanted <= Sources.MAX_NAMED_GROUPS
        && question.interval == null
        && question.query.limitPerBucket() == null
        && question.segments.isEmpty()
        && question.leavesBySubject().keySet().stream()
            .allMatch(subject -> subject.sampled() == null)
        && question.groupBy.stream().anyMatch(DimensionNames::isStored)
        && question.columns.stream().anyMatch(Metric::needsVisitors)
        && question.having.stream()
            .noneMatch(having -> question.columns.get(having.column()).needsVisitors())
        && question.order.bearsCeilings();
  }

  Future<Listing> find() {
    return sources
        .all(timeline, SubQuery.Visitors.CEILING)
        .compose(
            ceilings ->
                sources
                    .run()
                    .compute(() -> ceilings.rows(sources.run()))
                    .compose(
                        atBest ->
                            leadersOf(atBest)
                                .map(rows -> new Listing(rows, atBest.size(), ceilings.plan()))));
  }

  private Future<List<Entry>> leadersOf(List<Entry> atBest) {
    Order order = sources.question().order;
    int likely = Math.min(atBest.size(), wanted + SPARE_GROUPS);
    likelyGroups.accept(groupsOf(atBest.subList(0, likely)));
    return inFull(atBest.subList(0, likely))
        .compose(
            known ->
                sources
                    .run()
                    .compute(
                        () ->
                            atBest.stream()
                                .skip(likely)
                                .filter(
                                    row ->
                                        known.size() < wanted
                                            || order.mayPrecede(row, known.get(wanted - 1)))
                                .toList())
                    .compose(this::inFull)
                    .compose(
                        rivals ->
                            sources
                                .run()
                                .compute(
                                    () ->
                                        Stream.concat(known.stream(), rivals.stream())
                                            .sorted(order)
                                            .toList())));
  }

  /** Sums are read again too, so that a row is of one moment while events arrive. */
  private Future<List<Entry>> inFull(List<Entry> rows) {
    if (rows.isEmpty()) {
      return Future.succeededFuture(rows);
    }
    Set<Group> groups = groupsOf(rows);
    return sources
        .of(timeline, groups)
        .compose(
            readings ->
                sources
                    .run()
                    .compute(
                        () ->
                            readings.rows(sources.run()).stream()
                                .filter(row -> groups.contains(row.group()))
                                .toList()));
  }

  static Set<Group> groupsOf(List<Entry> rows) {
    return rows.stream().map(Entry::group).collect(Collectors.toSet());
  }
}
