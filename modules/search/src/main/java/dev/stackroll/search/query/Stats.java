package dev.stackroll.search.query;

import static dev.stackroll.search.query.EventSelection.STACK_ID;
import static java.util.stream.Collectors.joining;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackStats;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Totals and a chart of the matching events, exact and from one statement, so that they agree.
 *
 * <p>To join each stack once and not once a bucket, it rides through the join with a column for
 * each bucket. That is also twice as quick as grouping by stack and bucket.
 */
public final class Stats {

  private final Engine engine;
  private final Selection selection;
  private final TimeRange range;
  private final EventSelection selected;

  public Stats(Engine engine, Visible visible, FilterLimits limits, Selection selection) {
    this.engine = engine;
    this.selection = selection;
    range = TimeParser.range(selection.time(), selection.now(), selection.zone());
    selected =
        EventSelection.of(engine.names(), visible, selection, range, selection.now(), limits);
  }

  public Future<StackStats> run() {
    return ChartFrame.of(engine, selected, range, selection.zone()).compose(this::draw);
  }

  private Future<StackStats> draw(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackStats(0, 0, 0, buckets.interval(), List.of()));
    }
    return engine.run(sums(frame)).map(rows -> read(rows.get(0), buckets));
  }

  private Statement sums(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    String sums = each(buckets, "events_# = SUM(count) WHERE slot == #");
    Statement statement =
        frame
            .matching()
            .groups((events, keys) -> frame.withSlots(events).pipe("STATS %s BY %s", sums, keys));
    Condition isNew = EventSelection.within(StackColumns.FIRST_OCCURRENCE, range);
    statement.pipe("EVAL is_new = %s", statement.expression(isNew));
    if (!selected.decidesByStack()) {
      statement.pipe("STATS %s BY %s, is_new", each(buckets, "events_# = SUM(events_#)"), STACK_ID);
    }
    return statement
        .pipe(
            "STATS stacks = COUNT(*), new_stacks = COUNT(*) WHERE is_new, %s",
            each(buckets, "total_# = SUM(events_#), stacks_# = COUNT(events_#)"))
        .pipe("LIMIT 1");
  }

  /** The item once for each bucket, with its number in place of {@code #}. */
  private static String each(ChartBuckets buckets, String item) {
    return IntStream.range(0, buckets.starts().size())
        .mapToObj(slot -> item.replace("#", Integer.toString(slot)))
        .collect(joining(", "));
  }

  private static StackStats read(Row sums, ChartBuckets buckets) {
    List<StackStats.Bucket> chart = new ArrayList<>();
    for (int slot = 0; slot < buckets.starts().size(); slot++) {
      long stacks = sums.number("stacks_" + slot);
      long events = stacks == 0 ? 0 : sums.number("total_" + slot);
      chart.add(new StackStats.Bucket(buckets.starts().get(slot), events, stacks));
    }
    return new StackStats(
        chart.stream().mapToLong(StackStats.Bucket::events).sum(),
        sums.number("stacks"),
        sums.number("new_stacks"),
        buckets.interval(),
        chart);
  }
}
