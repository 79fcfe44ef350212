package dev.stackroll.search.query.selection;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.rollup.coverage.RangeTiles;
import dev.stackroll.rollup.coverage.RowCoverage;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.EventFlags;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.field.SearchFields;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.Column.Side;
import dev.stackroll.search.schema.EventColumns;
import dev.stackroll.search.schema.Facet;
import dev.stackroll.search.schema.RollupColumns;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that a read is about, and the start of every ES|QL statement that reads them. Lists,
 * totals and stats all start here, so a filter means the same to each.
 *
 * <p>The filter is split at the join with the stacks. An event that passes the first part is called
 * a candidate.
 *
 * @param filterBeforeJoin the parts that read only an event's own fields
 * @param filterAfterJoin the parts that read a field of its stack
 * @param tiles the spans in which the stacks' rollup rows replace raw events, or null for none
 */
public record EventSelection(
    IndexNames indices,
    ReadScope readScope,
    TimeRange range,
    Condition filterBeforeJoin,
    Condition filterAfterJoin,
    @Nullable RangeTiles tiles) {
  public static final String STACK_ID = EventColumns.STACK.name();

  /** Each tile is a clause, and the smallest Elasticsearch node allows a query 1,024 of them. */
  private static final int MAX_TILES = 300;

  private static final Set<Column> COLUMNS_OF_WHOLE_ROWS =
      Set.of(EventColumns.PROJECT, EventColumns.STACK);

  public static EventSelection parse(
      IndexNames indices,
      ReadScope readScope,
      ReadSelection request,
      TimeRange range,
      Instant now,
      FilterLimits limits) {
    Condition filter =
        SearchFields.OF_EVENTS.bind(
            FilterParser.parse(request.filter(), limits), now, request.zone());
    List<Condition> before = new ArrayList<>();
    List<Condition> after = new ArrayList<>();
    filter.conjuncts().forEach(part -> (part.readsOnly(Side.EVENT) ? before : after).add(part));
    if (request.stackId() != null) {
      before.add(Condition.is(EventColumns.STACK, request.stackId()));
    }
    TimeRange retained = readScope.retainedPartOf(range);
    Condition onEvents = Condition.all(before);
    Condition onStacks = NamedEnvironments.in(onEvents).applyTo(Condition.all(after));
    return new EventSelection(indices, readScope, retained, onEvents, onStacks, null);
  }

  public static EventSelection unfiltered(
      IndexNames indices, ReadScope readScope, TimeRange range) {
    TimeRange retained = readScope.retainedPartOf(range);
    return new EventSelection(
        indices, readScope, retained, Condition.always(), Condition.always(), null);
  }

  public EventSelection narrowedBy(Condition onEvents) {
    Condition narrower = Condition.all(filterBeforeJoin, onEvents);
    return new EventSelection(indices, readScope, range, narrower, filterAfterJoin, tiles);
  }

  public EventSelection narrowedToStacks(List<String> stackIds) {
    return narrowedBy(Condition.oneOf(EventColumns.STACK, stackIds));
  }

  /** Takes a condition on events that stands for the whole filter after the join. */
  EventSelection withAllBeforeJoin(Condition onEvents) {
    Condition whole = Condition.all(filterBeforeJoin, onEvents);
    return new EventSelection(indices, readScope, range, whole, Condition.always(), tiles);
  }

  public boolean hasStackFilter() {
    return !filterAfterJoin.equals(Condition.always());
  }

  /** Gives the visible stacks, less those that the filter rules out by id, for the lookup index. */
  public Condition possibleStacks() {
    List<Condition> byId =
        filterBeforeJoin.conjuncts().stream()
            .filter(part -> part.tests().allMatch(test -> test.column().equals(EventColumns.STACK)))
            .filter(QueryDsl::isShallowEnough)
            .toList();
    return Condition.all(readScope.visibleStacks(), Condition.all(byId));
  }

  /**
   * A mixed filter, such as {@code status:fixed OR level:error}, needs an event's own fields after
   * the join. Under any other, a stack passes or fails as a whole and can be summed before it.
   */
  public boolean hasMixedFilter() {
    return !filterAfterJoin.readsOnly(Side.STACK);
  }

  /** A test of a column that neither a row nor its facets have needs raw events. */
  public Future<CoverageByRowKind> findRowCoverage() {
    if (!columnsBeyondWholeRows().allMatch(Facet.COLUMNS::contains)) {
      return Future.succeededFuture(CoverageByRowKind.NONE);
    }
    return readScope.findRowCoverage(range).map(found -> needsFacets() ? found.byFacets() : found);
  }

  /** Tells whether the filter can hold for only some of the events that a row adds up. */
  public boolean needsFacets() {
    return columnsBeyondWholeRows().findAny().isPresent();
  }

  private Stream<Column> columnsBeyondWholeRows() {
    return Stream.concat(filterBeforeJoin.tests(), filterAfterJoin.tests())
        .map(Condition.Test::column)
        .filter(column -> column.side() == Side.EVENT && !COLUMNS_OF_WHOLE_ROWS.contains(column));
  }

  /** Reads rollup rows where it can. They hold sums and outermost dates, but no users. */
  public EventSelection tiledWith(RowCoverage coverage) {
    return tiledWith(coverage, List.of());
  }

  /** No row that is read straddles the start of a bucket. */
  public EventSelection tiledWith(RowCoverage coverage, List<Instant> bucketStarts) {
    RangeTiles found = coverage.tile(range, bucketStarts);
    return found.hasRows() && found.size() <= MAX_TILES
        ? new EventSelection(indices, readScope, range, filterBeforeJoin, filterAfterJoin, found)
        : untiledWithin(range);
  }

  public EventSelection untiledWithin(TimeRange narrower) {
    TimeRange retained = readScope.retainedPartOf(narrower);
    return new EventSelection(
        indices, readScope, retained, filterBeforeJoin, filterAfterJoin, null);
  }

  /** Gives the {@code STATS} item that computes a figure from {@link #fromCandidates}. */
  public String aggregateOf(StackFigure figure) {
    return tiles == null ? figure.ofEvents() : figure.ofEventsAndRows();
  }

  /** Holds for the stacks that began in this time, in the environments that the filter names. */
  public Condition stacksNewIn(TimeRange time) {
    return NamedEnvironments.in(filterBeforeJoin)
        .applyTo(Condition.within(StackColumns.FIRST_OCCURRENCE, time));
  }

  public Condition conditionAfterJoin() {
    return Condition.all(Condition.is(StackColumns.LIVE, true), filterAfterJoin);
  }

  public EsqlStatement fromCandidates() {
    if (tiles == null) {
      return from(indices.events(), Condition.always());
    }
    Condition rollupRows =
        Condition.any(rowsIn(RollupTier.DAY, tiles.days()), rowsIn(RollupTier.HOUR, tiles.hours()));
    Condition rawEvents =
        Condition.all(
            Condition.not(Condition.exists(RollupColumns.LAST_DATE)), dateIn(tiles.raw()));
    return tiles.raw().isEmpty()
        ? from(indices.rollups(), rollupRows)
        : from(indices.events() + "," + indices.rollups(), Condition.any(rollupRows, rawEvents));
  }

  public EsqlStatement fromCandidatesIn(List<TimeRange> spans) {
    return from(indices.events(), dateIn(spans));
  }

  /** Gives exactly the matching events, at the price of one join for each candidate. */
  public EsqlStatement fromJoinedEvents() {
    return joinStacks(fromCandidates()).where(conditionAfterJoin());
  }

  /**
   * Gives the matching events of stacks that have passed the join, which is seldom needed again.
   */
  public EsqlStatement fromEventsOfPassingStacks() {
    return hasMixedFilter() ? fromJoinedEvents() : fromCandidates();
  }

  /** Appends the {@code STATS} commands that reduce events to one row for each of the keys. */
  public interface Grouping {
    void append(EsqlStatement events, String keys);
  }

  /**
   * Gives the matching events in groups, each of which is joined once. A stack is one group, unless
   * the filter is mixed. It may then be several, which the caller has to merge.
   */
  public EsqlStatement fromJoinedGroups(Grouping grouping) {
    EsqlStatement statement = fromCandidates();
    var flags = new EventFlags(conditionAfterJoin(), statement);
    List<String> keys = new ArrayList<>(List.of(STACK_ID));
    keys.addAll(flags.columns());
    grouping.append(statement, String.join(", ", keys));
    joinStacks(statement);
    return flags.filterJoinedGroups();
  }

  public EsqlStatement joinStacks(EsqlStatement statement) {
    return statement.pipe("LOOKUP JOIN %s ON %s", indices.stacks(), STACK_ID);
  }

  private EsqlStatement from(String index, Condition inTiles) {
    return new EsqlStatement(
        index, Condition.all(readScope.visibleEvents(range), filterBeforeJoin, inTiles));
  }

  private Condition rowsIn(RollupTier tier, List<TimeRange> spans) {
    Column granularity =
        needsFacets() ? RollupColumns.FACET_GRANULARITY : RollupColumns.GRANULARITY;
    return Condition.all(Condition.is(granularity, tier.key()), dateIn(spans));
  }

  private static Condition dateIn(List<TimeRange> spans) {
    return Condition.any(
        spans.stream().map(span -> Condition.within(EventColumns.DATE, span)).toList());
  }
}
