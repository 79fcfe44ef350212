package dev.stackroll.search.query.stats;

import static dev.stackroll.search.query.selection.EventSelection.STACK_ID;
import static java.util.stream.Collectors.joining;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/**
 * Reads stats with two statements and no join. One sums the events of each bucket, whatever their
 * stacks. The other reads the stacks' own documents beside the events, and groups both by stack,
 * which costs a fraction of a join. It counts only the stacks that are live, and sums their events.
 * If the two sums are equal, no event belongs to a hidden stack, and the answer is exact.
 */
record UnjoinedStatsReader(EsqlRunner esql, ChartFrame frame, EventSelection events) {
  /** Every stack is also counted in this slot, which stands for the whole range. */
  private static final int WHOLE_RANGE = -1;

  /** Gives nothing if the filter needs the join, or if the two sums differ. */
  Future<Optional<StackStats>> read(String stackIndex) {
    if (events.hasStackFilter() || !QueryDsl.isShallowEnough(events.filterBeforeJoin())) {
      return Future.succeededFuture(Optional.empty());
    }
    Future<List<EsqlRow>> stacks = esql.run(countStacksBySlot(stackIndex));
    return esql.run(sumEventsBySlot())
        .compose(sums -> stacks.map(counts -> toStatsIfAgreed(sums, counts)));
  }

  private EsqlStatement sumEventsBySlot() {
    return frame
        .addSlots(events.fromCandidates())
        .pipe("STATS events = SUM(count) BY slot")
        .pipe("LIMIT %d", ChartBuckets.MAX_BUCKETS);
  }

  private EsqlStatement countStacksBySlot(String stackIndex) {
    Condition isLive = events.conditionAfterJoin();
    EsqlStatement both = events.fromCandidates().alsoFrom(stackIndex, stacksSeenInRange());
    frame
        .addSlots(both)
        .pipe(
            "STATS slot = VALUES(slot), events = SUM(count), %s BY %s",
            keepingColumnsOf(new Condition.All(List.of(isLive, frame.newStacks()))), STACK_ID)
        .pipe("WHERE events IS NOT NULL")
        .where(isLive);
    return both.pipe("EVAL is_new = %s", both.expression(frame.newStacks()))
        .pipe("EVAL slot = MV_APPEND(slot, TO_LONG(%d))", WHOLE_RANGE)
        .pipe("STATS stacks = COUNT(*), new = COUNT(*) WHERE is_new, events = SUM(events) BY slot")
        .pipe("LIMIT %d", ChartBuckets.MAX_BUCKETS + 1);
  }

  /** A stack whose copy trails its events may be left out, which makes the two sums differ. */
  private Condition stacksSeenInRange() {
    TimeRange range = events.range();
    return Condition.all(
        events.possibleStacks(),
        Condition.within(StackColumns.LAST_OCCURRENCE, TimeRange.ALL.from(range.start())),
        Condition.within(
            StackColumns.FIRST_OCCURRENCE, new TimeRange(TimeRange.EARLIEST, range.end())));
  }

  /** Gives the {@code STATS} items that pass on the columns of the stack's own document. */
  private static String keepingColumnsOf(Condition onStacks) {
    return onStacks
        .tests()
        .map(Condition.Test::column)
        .map(Column::name)
        .distinct()
        .map("%1$s = VALUES(%1$s)"::formatted)
        .collect(joining(", "));
  }

  private Optional<StackStats> toStatsIfAgreed(List<EsqlRow> sums, List<EsqlRow> counts) {
    StackStats stats =
        frame.toStats(
            figureAt(WHOLE_RANGE, "stacks", counts),
            figureAt(WHOLE_RANGE, "new", counts),
            slot -> figureAt(slot, "events", sums),
            slot -> figureAt(slot, "stacks", counts));
    return stats.totalEvents() == figureAt(WHOLE_RANGE, "events", counts)
        ? Optional.of(stats)
        : Optional.empty();
  }

  private static long figureAt(int slot, String column, List<EsqlRow> rows) {
    return rows.stream()
        .filter(row -> row.number("slot") == slot)
        .mapToLong(row -> row.number(column))
        .sum();
  }
}
