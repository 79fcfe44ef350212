package dev.stackroll.search.query;

import dev.stackroll.catalog.Stacks;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.filter.TimeParameter;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.model.bus.Selection;
import dev.stackroll.model.bus.StackRollup;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.field.Fields;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One page of stored stacks, from the lookup index alone. */
public final class StackList {
  private static final Map<String, Column> SORTS =
      Map.of(
          "total_occurrences", StackColumns.TOTAL,
          "occurrences", StackColumns.TOTAL,
          "first_occurrence", StackColumns.FIRST_OCCURRENCE,
          "first", StackColumns.FIRST_OCCURRENCE,
          "last_occurrence", StackColumns.LAST_OCCURRENCE,
          "last", StackColumns.LAST_OCCURRENCE,
          "created_utc", StackColumns.CREATED,
          "updated_utc", StackColumns.UPDATED);

  private final Engine engine;
  private final Visible visible;
  private final Stacks stacks;
  private final ListQuery query;
  private final Column sorted;
  private final Pager pager;
  private final Condition condition;

  public StackList(
      Engine engine, Visible visible, Stacks stacks, FilterLimits limits, ListQuery query) {
    this.engine = engine;
    this.visible = visible;
    this.stacks = stacks;
    this.query = query;
    ListSort<Column> sort = ListSort.parse(query.sort(), "-last_occurrence", SORTS);
    sorted = sort.key();
    pager = new Pager("stacks", query, sort);
    Selection selection = query.selection();
    boolean byFirst = "first".equals(TimeParameter.split(selection.time()).field());
    condition =
        Condition.all(
            visible.stacks(),
            EventSelection.within(
                byFirst ? StackColumns.FIRST_OCCURRENCE : StackColumns.LAST_OCCURRENCE,
                pager.range()),
            Fields.OF_STACKS.bind(
                FilterParser.parse(selection.filter(), limits), pager.now(), selection.zone()));
  }

  public Future<Page<Stack>> run() {
    return engine.stacksInUse().compose(this::run);
  }

  private Future<Page<Stack>> run(String index) {
    Keyset keyset = pager.keyset(sorted.name(), StackColumns.ID.name(), true);
    Statement statement =
        keyset
            .take(
                new Statement(index, Condition.all(condition, keyset.notBeforeStart(sorted))),
                pager.rowsToRead())
            .pipe("KEEP %s, %s", keyset.metric(), keyset.id());
    Future<Page<Stack>> page =
        engine.run(statement).map(keyset::positionsOf).map(pager::page).compose(this::hydrate);
    return ListLength.addTo(
        page,
        engine,
        query,
        () -> new Statement(index, condition).pipe("STATS %s = COUNT(*)", ListLength.COLUMN));
  }

  /** The same page, with the figures of each stack's events in the range. */
  public Future<Page<StackRollup>> summarise() {
    return ProjectUserCounter.addTo(
        run().compose(this::withFigures), engine, visible, query, pager.range());
  }

  private Future<Page<Stack>> hydrate(Page<ListPosition> page) {
    return stacks.find(page.rows().stream().map(ListPosition::id).toList()).map(page::withRows);
  }

  private Future<Page<StackRollup>> withFigures(Page<Stack> page) {
    EventSelection inRange = EventSelection.everyEvent(engine.names(), visible, pager.range());
    List<String> ids = page.rows().stream().map(Stack::id).toList();
    return inRange
        .coverage()
        .map(coverage -> inRange.tiled(coverage.stacks()))
        .compose(tiled -> StackFigureReader.ofStacks(engine, tiled, ids, List.of(Metric.values())))
        .map(
            figures ->
                page.withRows(
                    page.rows().stream()
                        .map(stack -> rollup(stack, figures.get(stack.id())))
                        .toList()));
  }

  private static StackRollup rollup(Stack stack, @Nullable ToLongFunction<Metric> figures) {
    if (figures == null) {
      Stack.Counters lifetime = stack.counters();
      return new StackRollup(
          stack, 0, 0, lifetime.firstOccurrence(), lifetime.lastOccurrence(), null);
    }
    return Ranking.rollup(stack, figures);
  }
}
