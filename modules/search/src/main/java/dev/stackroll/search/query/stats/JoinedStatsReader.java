package dev.stackroll.search.query.stats;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;
import static java.util.stream.Collectors.joining;

import dev.stackroll.model.query.StackStats;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.EventSelection.Grouping;
import io.vertx.core.Future;
import java.util.stream.IntStream;

/**
 * Reads stats with one statement that joins every stack, and so serves for any filter. Each stack
 * has a column for each bucket, so it is joined once and not once a bucket.
 */
record JoinedStatsReader(EsqlRunner esql, ChartFrame frame, EventSelection events) {
  Future<StackStats> read() {
    return esql.run(sumByBucket()).map(rows -> toStats(rows.get(0)));
  }

  private EsqlStatement sumByBucket() {
    String sums = perBucket("events_# = SUM(count) WHERE slot == #");
    Grouping sumGroups = (from, keys) -> frame.addSlots(from).pipe("STATS %s BY %s", sums, keys);
    EsqlStatement groups = events.fromJoinedGroups(sumGroups);
    groups.pipe("EVAL is_new = %s", groups.expression(frame.newStacks()));
    if (events.hasMixedFilter()) {
      groups.pipe("STATS %s BY %s, is_new", perBucket("events_# = SUM(events_#)"), STACK_ID);
    }
    return groups
        .pipe(
            "STATS stacks = COUNT(*), new_stacks = COUNT(*) WHERE is_new, %s",
            perBucket("total_# = SUM(events_#), stacks_# = COUNT(events_#)"))
        .pipe("LIMIT 1");
  }

  /** Repeats the item for each bucket, with the bucket's number in place of {@code #}. */
  private String perBucket(String item) {
    return IntStream.range(0, frame.buckets().starts().size())
        .mapToObj(slot -> item.replace("#", Integer.toString(slot)))
        .collect(joining(", "));
  }

  private StackStats toStats(EsqlRow sums) {
    return frame.toStats(
        sums.number("stacks"),
        sums.number("new_stacks"),
        slot -> sums.number("stacks_" + slot) == 0 ? 0 : sums.number("total_" + slot),
        slot -> sums.number("stacks_" + slot));
  }
}
