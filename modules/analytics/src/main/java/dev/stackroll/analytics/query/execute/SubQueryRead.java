package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.LackedDimensions;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was read for one sub-query.
 *
 * @param cells keyed by group, and then by position on the timeline
 * @param lostValue a value that some rollup row or cell had no room for
 * @param spansOfUnknownCurrency for each value that has such sums, the time that their rows span
 * @param lacked looked for only if the subject has a role in a conversion rate
 */
record SubQueryRead(
    Map<GroupKey, Map<Integer, ResultCell>> cells,
    QueryPlan plan,
    @Nullable String lostValue,
    Map<String, TimeRange> spansOfUnknownCurrency,
    LackedDimensions lacked) {
  static SubQueryRead of(CellCollector collector, QueryPlan plan) {
    return new SubQueryRead(
        collector.finish(),
        plan,
        collector.lostValue(),
        collector.spansOfUnknownCurrency(),
        LackedDimensions.NONE);
  }

  Stream<ResultCell> everyCell() {
    return cells.values().stream().flatMap(ofGroup -> ofGroup.values().stream());
  }

  SubQueryRead lacking(LackedDimensions dimensions) {
    return new SubQueryRead(cells, plan, lostValue, spansOfUnknownCurrency, dimensions);
  }

  SubQueryRead withWarning(String warning) {
    return with(QueryPlan.ofWarning(warning));
  }

  SubQueryRead withNotice(String notice) {
    return with(QueryPlan.ofNotice(notice));
  }

  private SubQueryRead with(QueryPlan remark) {
    return new SubQueryRead(
        cells, QueryPlan.of(List.of(plan, remark)), lostValue, spansOfUnknownCurrency, lacked);
  }
}
