package dev.stackroll.search.query.stats;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;
import static java.util.stream.Collectors.joining;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection.Grouping;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads the totals and the chart of the matching events. One statement gives both, so they agree.
 *
 * <p>Each stack has a column for each bucket, so it is joined once and not once a bucket. That is
 * also twice as quick as grouping by stack and bucket.
 */
public record StackStatsReader(
    EsqlRunner esql, ReadScope readScope, FilterLimits limits, ReadSelection request) {

  public Future<StackStats> run() {
    return ChartFrame.find(esql, readScope, limits, request).compose(this::readStats);
  }

  private Future<StackStats> readStats(ChartFrame frame) {
    ChartBuckets buckets = frame.buckets();
    if (frame.isEmpty()) {
      return Future.succeededFuture(new StackStats(0, 0, 0, buckets.interval(), List.of()));
    }
    return esql.run(sumByBucket(frame)).map(rows -> toStats(rows.get(0), buckets));
  }

  private static EsqlStatement sumByBucket(ChartFrame frame) {
    String sums = perBucket(frame, "events_# = SUM(count) WHERE slot == #");
    Grouping sumGroups = (from, keys) -> frame.addSlots(from).pipe("STATS %s BY %s", sums, keys);
    EsqlStatement groups = frame.events().fromJoinedGroups(sumGroups);
    Condition isNew = Condition.within(StackColumns.FIRST_OCCURRENCE, frame.requested());
    groups.pipe("EVAL is_new = %s", groups.expression(isNew));
    if (frame.events().hasMixedFilter()) {
      groups.pipe("STATS %s BY %s, is_new", perBucket(frame, "events_# = SUM(events_#)"), STACK_ID);
    }
    return groups
        .pipe(
            "STATS stacks = COUNT(*), new_stacks = COUNT(*) WHERE is_new, %s",
            perBucket(frame, "total_# = SUM(events_#), stacks_# = COUNT(events_#)"))
        .pipe("LIMIT 1");
  }

  /** Repeats the item for each bucket, with the bucket's number in place of {@code #}. */
  private static String perBucket(ChartFrame frame, String item) {
    return IntStream.range(0, frame.buckets().starts().size())
        .mapToObj(slot -> item.replace("#", Integer.toString(slot)))
        .collect(joining(", "));
  }

  private static StackStats toStats(EsqlRow sums, ChartBuckets buckets) {
    List<StackStats.Bucket> chart = new ArrayList<>();
    for (int slot = 0; slot < buckets.starts().size(); slot++) {
      long stacks = sums.number("stacks_" + slot);
      long events = stacks == 0 ? 0 : sums.number("total_" + slot);
      chart.add(new StackStats.Bucket(buckets.starts().get(slot), events, stacks));
    }
    long events = chart.stream().mapToLong(StackStats.Bucket::events).sum();
    return new StackStats(
        events, sums.number("stacks"), sums.number("new_stacks"), buckets.interval(), chart);
  }
}
