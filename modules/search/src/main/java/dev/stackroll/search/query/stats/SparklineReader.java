package dev.stackroll.search.query.stats;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.query.StackSparklines;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.EventSelection.Grouping;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFilterResolver;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the matching events of some stacks in each bucket of a chart, with one statement. */
public record SparklineReader(
    EsqlRunner esql, ReadScope readScope, FilterLimits limits, StackSparklines.Query query) {

  /** The buckets depend on all matching events, so every page of a ranking gets the same ones. */
  public Future<StackSparklines> run() {
    return ChartFrame.find(esql, readScope, limits, query.selection()).compose(this::readCounts);
  }

  private Future<StackSparklines> readCounts(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackSparklines(buckets.interval(), List.of(), Map.of()));
    }
    return new StackFilterResolver(esql, frame.events().narrowedToStacks(query.stackIds()))
        .resolveIfMixed()
        .compose(events -> esql.run(sumByStackAndSlot(frame, events)))
        .map(rows -> toSparklines(rows, buckets));
  }

  private static EsqlStatement sumByStackAndSlot(ChartFrame frame, EventSelection events) {
    Grouping bySlot =
        (from, keys) -> frame.addSlots(from).pipe("STATS events = SUM(count) BY %s, slot", keys);
    return events
        .fromJoinedGroups(bySlot)
        .pipe("STATS events = SUM(events) BY %s, slot", STACK_ID)
        .pipe("LIMIT %d", StackSparklines.MAX_STACKS * ChartBuckets.MAX_BUCKETS);
  }

  private static StackSparklines toSparklines(List<EsqlRow> rows, ChartBuckets buckets) {
    Map<String, long[]> counts = new TreeMap<>();
    for (EsqlRow row : rows) {
      long[] ofStack =
          counts.computeIfAbsent(row.text(STACK_ID), id -> new long[buckets.starts().size()]);
      ofStack[Math.toIntExact(row.number("slot"))] = row.number("events");
    }
    return new StackSparklines(
        buckets.interval(),
        buckets.starts(),
        ImmutableMap.copyOf(Maps.transformValues(counts, Longs::asList)));
  }
}
