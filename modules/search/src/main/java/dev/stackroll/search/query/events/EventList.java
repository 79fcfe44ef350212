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
import dev.stackroll.search.query.selection.StackFilterResolver;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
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
    return new StackFilterResolver(esql, selected).resolveIfMixed().compose(this::readPage);
  }

  private Future<Page<StoredEvent>> readPage(EventSelection events) {
    Keyset keyset = pager.keyset(sortColumn.name(), EventColumns.ID.name(), TieOrder.SAME_AS_SORT);
    Future<Page<StoredEvent>> page =
        new WindowedJoin(esql, pager.rowsToRead(), this::candidatesFrom)
            .findFirstRows(events, keyset)
            .compose(positions -> pager.loadPage(positions, lookup::loadPage));
    return pager.addTotal(page, esql, () -> countEvents(events));
  }

  private EsqlStatement candidatesFrom(EventSelection events, Keyset start) {
    return events.narrowedBy(start.notBeforeStart(sortColumn)).fromCandidates();
  }

  private static EsqlStatement countEvents(EventSelection events) {
    return events
        .fromJoinedGroups((from, keys) -> from.pipe("STATS events = COUNT(*) BY %s", keys))
        .pipe("STATS %s = SUM(events)", Pager.TOTAL_COLUMN);
  }
}
