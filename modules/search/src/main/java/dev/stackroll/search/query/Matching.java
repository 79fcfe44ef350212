package dev.stackroll.search.query;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Flags;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.field.Fields;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.StackColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The events that a read is about, split by where each part can be decided. Lists, totals and stats
 * all start here, so a filter means the same to each.
 *
 * @param ofEvents decided before the join; holds the scope and the range
 * @param needingJoin the rest of the user's filter
 */
record Matching(IndexNames names, Visible visible, Condition ofEvents, Condition needingJoin) {
  static final String STACK_ID = EventColumns.STACK.name();

  static Matching of(
      IndexNames names,
      Visible visible,
      Selection selection,
      TimeRange range,
      Instant now,
      FilterLimits limits) {
    Condition filter =
        Fields.OF_EVENTS.bind(
            FilterParser.parse(selection.filter(), limits), now, selection.zone());
    List<Condition> ofEvents = new ArrayList<>();
    List<Condition> needingJoin = new ArrayList<>();
    filter
        .conjuncts()
        .forEach(part -> (part.readsOnly(Column.Side.EVENT) ? ofEvents : needingJoin).add(part));
    if (selection.stackId() != null) {
      ofEvents.add(Condition.is(EventColumns.STACK, selection.stackId()));
    }
    return everyEvent(names, visible, range)
        .narrowedBy(Condition.all(ofEvents), Condition.all(needingJoin));
  }

  static Matching everyEvent(IndexNames names, Visible visible, TimeRange range) {
    return new Matching(names, visible, visible.events(range), Condition.always());
  }

  static Condition within(Column date, TimeRange range) {
    return range.equals(TimeRange.ALL)
        ? Condition.always()
        : Condition.between(date, range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }

  Matching narrowedBy(Condition moreOfEvents) {
    return narrowedBy(moreOfEvents, Condition.always());
  }

  private Matching narrowedBy(Condition moreOfEvents, Condition moreNeedingJoin) {
    return new Matching(
        names,
        visible,
        Condition.all(ofEvents, moreOfEvents),
        Condition.all(needingJoin, moreNeedingJoin));
  }

  /**
   * Whether a stack passes or fails as a whole, so that its events can be summed before the join.
   */
  boolean decidesByStack() {
    return needingJoin.readsOnly(Column.Side.STACK);
  }

  /** What a joined row must meet. */
  Condition afterJoin() {
    return Condition.all(Condition.is(StackColumns.LIVE, true), needingJoin);
  }

  /** The events that pass all that can be decided without their stack. */
  Statement candidates() {
    return new Statement(names.events(), ofEvents);
  }

  Statement join(Statement statement) {
    return statement.pipe("LOOKUP JOIN %s ON %s", names.stacks(), STACK_ID);
  }

  /** Exactly the matching events, at the price of a join for each candidate. */
  Statement events() {
    return join(candidates()).where(afterJoin());
  }

  /** Writes the {@code STATS} commands that reduce events to one row for each of the given keys. */
  interface Grouping {
    void write(Statement statement, String keys);
  }

  /**
   * The matching events in groups, each joined once. A stack is one group if it {@linkplain
   * #decidesByStack decides as a whole}; otherwise it may be several, which the caller merges.
   */
  Statement groups(Grouping grouping) {
    Statement statement = candidates();
    Flags flags = new Flags(afterJoin(), statement);
    List<String> keys = new ArrayList<>(List.of(STACK_ID));
    keys.addAll(flags.columns());
    grouping.write(statement, String.join(", ", keys));
    join(statement);
    return flags.filterJoined();
  }
}
