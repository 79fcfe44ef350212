package dev.stackroll.search.query;

import static dev.stackroll.search.query.Matching.STACK_ID;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackStats;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Totals and a chart of the matching events, exact and from one statement, so that they agree.
 *
 * <p>To join each stack once and not once a bucket, its counts ride through the join in one column,
 * each packed with its slot: the number of its bucket, or one of two slots for the stack's total.
 */
public final class Stats {
  private static final int SLOTS = 64;
  private static final int OLD_STACKS = Buckets.MAX;
  private static final int NEW_STACKS = Buckets.MAX + 1;

  private final Engine engine;
  private final Selection selection;
  private final TimeRange range;
  private final Matching matching;

  public Stats(Engine engine, Visible visible, FilterLimits limits, Selection selection) {
    this.engine = engine;
    this.selection = selection;
    range = TimeParser.range(selection.time(), selection.now(), selection.zone());
    matching = Matching.of(engine.names(), visible, selection, range, selection.now(), limits);
  }

  public Future<StackStats> run() {
    return Chart.of(engine, matching, range, selection.zone()).compose(this::draw);
  }

  private Future<StackStats> draw(Chart chart) {
    Buckets buckets = chart.buckets();
    if (chart.isEmpty()) {
      return Future.succeededFuture(new StackStats(0, 0, 0, buckets.interval(), List.of()));
    }
    return engine.run(bySlot(chart)).map(slots -> read(slots, buckets));
  }

  private Statement bySlot(Chart chart) {
    Statement statement =
        chart
            .matching()
            .groups(
                (events, keys) ->
                    chart
                        .sumsBySlot(events, keys)
                        .pipe(
                            "STATS packed = VALUES(events * %d + slot), events = SUM(events) BY %s",
                            SLOTS, keys));
    Condition isNew = Matching.within(StackColumns.FIRST_OCCURRENCE, range);
    statement
        .pipe("EVAL is_new = %s", statement.expression(isNew))
        .pipe(
            "EVAL packed = MV_APPEND(packed, events * %d + CASE(is_new, %d, %d))",
            SLOTS, NEW_STACKS, OLD_STACKS)
        .pipe("KEEP %s, packed", STACK_ID)
        .pipe("MV_EXPAND packed")
        .pipe("EVAL slot = packed %% %1$d, events = packed / %1$d", SLOTS);
    if (!matching.decidesByStack()) {
      statement.pipe("STATS events = SUM(events) BY %s, slot", STACK_ID);
    }
    return statement
        .pipe("STATS events = SUM(events), stacks = COUNT(*) BY slot")
        .pipe("LIMIT %d", SLOTS);
  }

  private static StackStats read(List<Row> slots, Buckets buckets) {
    long[] events = new long[SLOTS];
    long[] stacks = new long[SLOTS];
    for (Row row : slots) {
      int slot = Math.toIntExact(row.number("slot"));
      events[slot] = row.number("events");
      stacks[slot] = row.number("stacks");
    }
    return new StackStats(
        events[OLD_STACKS] + events[NEW_STACKS],
        stacks[OLD_STACKS] + stacks[NEW_STACKS],
        stacks[NEW_STACKS],
        buckets.interval(),
        IntStream.range(0, buckets.starts().size())
            .mapToObj(n -> new StackStats.Bucket(buckets.starts().get(n), events[n], stacks[n]))
            .toList());
  }
}
