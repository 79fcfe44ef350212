package dev.stackroll.search.query.stacks;

import dev.stackroll.filter.Filter;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.filter.time.TimeParameter;
import dev.stackroll.model.Stack;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackWithFigures;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.field.SearchFields;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListSort;
import dev.stackroll.search.query.paging.Pager;
import dev.stackroll.search.query.paging.Pager.TieOrder;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.query.stacks.StackFigureReader.Figures;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.StackColumns;
import io.vertx.core.Future;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one page of stored stacks. The lookup index alone filters and sorts them. */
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

  private final EsqlRunner esql;
  private final ReadScope readScope;
  private final StackLoader stacks;
  private final ListQuery query;
  private final Column sortColumn;
  private final Pager pager;
  private final Condition condition;

  public StackList(
      EsqlRunner esql,
      ReadScope readScope,
      StackLoader stacks,
      FilterLimits limits,
      ListQuery query) {
    this.esql = esql;
    this.readScope = readScope;
    this.stacks = stacks;
    this.query = query;
    ListSort<Column> sort = ListSort.parse(query.sort(), "-last_occurrence", SORTS);
    sortColumn = sort.key();
    pager = new Pager("stacks", query, sort);
    ReadSelection request = query.selection();
    boolean byFirst = "first".equals(TimeParameter.split(request.time()).field());
    Column date = byFirst ? StackColumns.FIRST_OCCURRENCE : StackColumns.LAST_OCCURRENCE;
    Filter filter = FilterParser.parse(request.filter(), limits);
    condition =
        Condition.all(
            readScope.visibleStacks(),
            Condition.within(date, pager.range()),
            SearchFields.OF_STACKS.bind(filter, pager.now(), request.zone()));
  }

  public Future<Page<Stack>> run() {
    return esql.stackIndexInUse().compose(this::readPage);
  }

  /** Reads the same page, with the figures of each stack's events in the range. */
  public Future<Page<StackWithFigures>> runWithFigures() {
    Future<Page<StackWithFigures>> page = run().compose(this::addFigures);
    return new ProjectUserCounter(esql, readScope, pager.range()).addTo(page, query);
  }

  private Future<Page<Stack>> readPage(String index) {
    Keyset keyset = pager.keyset(sortColumn.name(), StackColumns.ID.name(), TieOrder.ASCENDING_ID);
    var from =
        new EsqlStatement(index, Condition.all(condition, keyset.notBeforeStart(sortColumn)));
    keyset.take(from, pager.rowsToRead()).pipe("KEEP %s, %s", sortColumn.name(), keyset.idColumn());
    Future<Page<Stack>> page =
        esql.run(from)
            .map(keyset::positionsOf)
            .compose(read -> pager.loadPage(read, stacks::loadPage));
    return pager.addTotal(page, esql, () -> countStacks(index));
  }

  private EsqlStatement countStacks(String index) {
    return new EsqlStatement(index, condition).pipe("STATS %s = COUNT(*)", Pager.TOTAL_COLUMN);
  }

  private Future<Page<StackWithFigures>> addFigures(Page<Stack> page) {
    var events = EventSelection.unfiltered(esql.names(), readScope, pager.range());
    List<String> ids = page.rows().stream().map(Stack::id).toList();
    return events
        .findRowCoverage()
        .map(coverage -> events.tiledWith(coverage.stackRowsInPostgres()))
        .compose(
            tiled -> new StackFigureReader(esql, tiled, EnumSet.allOf(StackFigure.class)).read(ids))
        .map(byId -> page.rows().stream().map(stack -> toRow(stack, byId.get(stack.id()))).toList())
        .map(page::withRows);
  }

  private static StackWithFigures toRow(Stack stack, @Nullable Figures figures) {
    Stack.Counters lifetime = stack.counters();
    return figures == null
        ? new StackWithFigures(
            stack, 0, 0, lifetime.firstOccurrence(), lifetime.lastOccurrence(), null)
        : figures.toRow(stack);
  }
}
