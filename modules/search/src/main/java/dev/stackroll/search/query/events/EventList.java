package dev.stackroll.search.query.events;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.ReadMemory;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListSort;
import dev.stackroll.search.query.paging.Pager;
import dev.stackroll.search.query.paging.Pager.TieOrder;
import dev.stackroll.search.query.paging.WindowedJoin;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** Reads one page of events. Each is joined to its stack, which hides those of deleted stacks. */
public final class EventList {
  private static final Map<String, Column> SORTS =
      Map.of(
          "date", EventColumns.DATE,
          "created_utc", EventColumns.ARRIVAL,
          "count", EventColumns.COUNT);

  private final EsqlRunner esql;
  private final EventLookup lookup;
  private final Column sortColumn;
  private final Pager pager;
  private final EventSelection selected;

  public EventList(
      EsqlRunner esql,
      ReadScope readScope,
      ReadMemory.Share memory,
      FilterLimits limits,
      ListQuery query) {
    this.esql = esql;
    lookup = new EventLookup(esql, readScope, memory);
    ListSort<Column> sort = ListSort.parse(query.sort(), "-date", SORTS);
    sortColumn = sort.key();
    pager = new Pager("events", query, sort);
    selected =
        EventSelection.parse(
            esql.names(), readScope, query.selection(), pager.range(), pager.now(), limits);
  }

  public Future<Page<StoredEvent>> run() {
    int rows = pager.rowsToRead();
    Keyset keyset = pager.keyset(sortColumn.name(), EventColumns.ID.name(), TieOrder.SAME_AS_SORT);
    // Lucene finds the top events cheaply, so a window that falls short has cost little.
    List<Integer> windowSizes = List.of(2 * rows + WindowedJoin.SPARE_ROWS, EsqlStatement.MAX_ROWS);
    Future<Page<StoredEvent>> page =
        new WindowedJoin(esql, selected, this::candidatesFrom)
            .findFirstRows(rows, keyset, windowSizes)
            .compose(positions -> pager.loadPage(positions, lookup::loadPage));
    return pager.addTotal(page, esql, this::countEvents);
  }

  private EsqlStatement candidatesFrom(Keyset start) {
    return selected.narrowedBy(start.notBeforeStart(sortColumn)).fromCandidates();
  }

  private EsqlStatement countEvents() {
    return selected
        .fromJoinedGroups((events, keys) -> events.pipe("STATS events = COUNT(*) BY %s", keys))
        .pipe("STATS %s = SUM(events)", Pager.TOTAL_COLUMN);
  }
}
