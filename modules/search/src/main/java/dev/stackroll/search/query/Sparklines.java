package dev.stackroll.search.query;

import static dev.stackroll.search.query.EventSelection.STACK_ID;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackSparklines;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the matching events of some stacks in each bucket of a chart, with one statement. */
public final class Sparklines {
  private final Engine esql;
  private final StackSparklines.Query query;
  private final TimeRange range;
  private final EventSelection selected;

  public Sparklines(
      Engine esql, Visible readScope, FilterLimits limits, StackSparklines.Query query) {
    this.esql = esql;
    this.query = query;
    Selection request = query.selection();
    range = TimeParser.range(request.time(), request.now(), request.zone());
    selected = EventSelection.parse(esql.names(), readScope, request, range, request.now(), limits);
  }

  /** The buckets depend on all matching events, so every page of a ranking gets the same ones. */
  public Future<StackSparklines> run() {
    return ChartFrame.find(esql, selected, range, query.selection().zone())
        .compose(this::readSparklines);
  }

  private Future<StackSparklines> readSparklines(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackSparklines(buckets.interval(), List.of(), Map.of()));
    }
    Statement statement =
        frame
            .events()
            .narrowedToStacks(query.stackIds())
            .fromJoinedGroups(
                (events, keys) ->
                    frame.addSlots(events).pipe("STATS events = SUM(count) BY %s, slot", keys))
            .pipe("STATS events = SUM(events) BY %s, slot", STACK_ID)
            .pipe("LIMIT %d", StackSparklines.MAX_STACKS * ChartBuckets.MAX_BUCKETS);
    return esql.run(statement).map(rows -> toSparklines(rows, buckets));
  }

  private static StackSparklines toSparklines(List<Row> rows, ChartBuckets buckets) {
    Map<String, long[]> counts = new TreeMap<>();
    for (Row row : rows) {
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
