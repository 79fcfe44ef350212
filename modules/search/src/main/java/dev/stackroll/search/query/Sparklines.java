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
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The matching events of some stacks in each bucket, exact and from one statement. */
public final class Sparklines {
  private final Engine engine;
  private final StackSparklines.Query query;
  private final TimeRange range;
  private final EventSelection selected;

  public Sparklines(
      Engine engine, Visible visible, FilterLimits limits, StackSparklines.Query query) {
    this.engine = engine;
    this.query = query;
    Selection selection = query.selection();
    range = TimeParser.range(selection.time(), selection.now(), selection.zone());
    selected =
        EventSelection.of(engine.names(), visible, selection, range, selection.now(), limits);
  }

  /** The buckets follow from all matching events, so every page of a ranking has the same. */
  public Future<StackSparklines> run() {
    return ChartFrame.of(engine, selected, range, query.selection().zone()).compose(this::draw);
  }

  private Future<StackSparklines> draw(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackSparklines(buckets.interval(), List.of(), Map.of()));
    }
    Statement statement =
        frame
            .matching()
            .narrowedBy(Condition.oneOf(EventColumns.STACK, query.stackIds()))
            .groups(
                (events, keys) ->
                    frame.withSlots(events).pipe("STATS events = SUM(count) BY %s, slot", keys))
            .pipe("STATS events = SUM(events) BY %s, slot", STACK_ID)
            .pipe("LIMIT %d", StackSparklines.MAX_STACKS * ChartBuckets.MAX);
    return engine.run(statement).map(rows -> read(rows, buckets));
  }

  private static StackSparklines read(List<Row> rows, ChartBuckets buckets) {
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
