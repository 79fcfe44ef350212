package dev.stackroll.search.query;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.rollup.Coverage;
import dev.stackroll.rollup.Coverages;
import dev.stackroll.rollup.Tiles;
import dev.stackroll.search.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EventFlags;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.field.Fields;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.RollupColumns;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events that a read is about, split by where each part can be decided. Lists, totals and stats
 * all start here, so a filter means the same to each.
 *
 * @param filterOfEvents decided before the join
 * @param needingJoin the rest of the user's filter
 * @param tiles where the stacks' rows stand for events; null if nowhere
 */
record EventSelection(
    IndexNames names,
    Visible visible,
    TimeRange range,
    Condition filterOfEvents,
    Condition needingJoin,
    @Nullable Tiles tiles) {
  /** Each is a clause, of which the smallest Elasticsearch node allows a query 1,024. */
  private static final int MAX_TILES = 300;

  private static final Set<Column> COLUMNS_OF_ROWS =
      Set.of(EventColumns.PROJECT, EventColumns.STACK);

  static final String STACK_ID = EventColumns.STACK.name();

  static EventSelection of(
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

  static EventSelection everyEvent(IndexNames names, Visible visible, TimeRange range) {
    return new EventSelection(
        names, visible, visible.shown(range), Condition.always(), Condition.always(), null);
  }

  static Condition within(Column date, TimeRange range) {
    return range.equals(TimeRange.ALL)
        ? Condition.always()
        : Condition.between(date, range.start().toEpochMilli(), range.end().toEpochMilli() - 1);
  }

  private static Condition within(List<TimeRange> spans) {
    return Condition.any(spans.stream().map(span -> within(EventColumns.DATE, span)).toList());
  }

  EventSelection narrowedBy(Condition moreOfEvents) {
    return narrowedBy(moreOfEvents, Condition.always());
  }

  private EventSelection narrowedBy(Condition moreOfEvents, Condition moreNeedingJoin) {
    return new EventSelection(
        names,
        visible,
        range,
        Condition.all(filterOfEvents, moreOfEvents),
        Condition.all(needingJoin, moreNeedingJoin),
        tiles);
  }

  /** A row knows nothing of its events but their stack, so any other test needs them raw. */
  Future<Coverages> coverage() {
    boolean rowsCanTell =
        decidesByStack()
            && filterOfEvents
                .tests()
                .map(Condition.Test::column)
                .allMatch(COLUMNS_OF_ROWS::contains);
    return rowsCanTell
        ? visible.rollups().coverage(visible.scope(), range)
        : Future.succeededFuture(Coverages.NONE);
  }

  /**
   * The same events, read from rows where they can be. Only sums and outermost dates come of it.
   */
  EventSelection tiled(Coverage coverage) {
    return tiled(coverage, List.of());
  }

  /** No row straddles one of the cuts. */
  EventSelection tiled(Coverage coverage, List<Instant> cuts) {
    Tiles found = coverage.tile(range, cuts);
    return found.hasRows() && found.size() <= MAX_TILES
        ? new EventSelection(names, visible, range, filterOfEvents, needingJoin, found)
        : raw();
  }

  EventSelection raw() {
    return rawWithin(range);
  }

  EventSelection rawWithin(TimeRange narrower) {
    return new EventSelection(
        names, visible, visible.shown(narrower), filterOfEvents, needingJoin, null);
  }

  /**
   * The {@code STATS} item that computes the metric from the {@linkplain #candidates candidates}.
   */
  String item(Metric metric) {
    return tiles == null ? metric.ofEvents() : metric.ofEventsAndRows();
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
    if (tiles == null) {
      return from(names.events(), Condition.always());
    }
    Condition rows =
        Condition.any(rowsIn(Tier.DAY, tiles.days()), rowsIn(Tier.HOUR, tiles.hours()));
    Condition raw =
        Condition.all(
            Condition.not(Condition.exists(RollupColumns.GRANULARITY)), within(tiles.raw()));
    return tiles.raw().isEmpty()
        ? from(names.rollups(), rows)
        : from(names.events() + "," + names.rollups(), Condition.any(rows, raw));
  }

  /** The candidates that no row stands for. */
  Statement rawTiles(Tiles of) {
    return from(names.events(), within(of.raw()));
  }

  private Statement from(String indices, Condition tiled) {
    return new Statement(indices, Condition.all(visible.events(range), filterOfEvents, tiled));
  }

  private static Condition rowsIn(Tier tier, List<TimeRange> spans) {
    return Condition.all(Condition.is(RollupColumns.GRANULARITY, tier.key()), within(spans));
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
    EventFlags flags = new EventFlags(afterJoin(), statement);
    List<String> keys = new ArrayList<>(List.of(STACK_ID));
    keys.addAll(flags.columns());
    grouping.write(statement, String.join(", ", keys));
    join(statement);
    return flags.filterJoined();
  }
}
