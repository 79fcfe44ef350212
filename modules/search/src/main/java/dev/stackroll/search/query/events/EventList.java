package dev.stackroll.search.query.events;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.Keyset;
import dev.stackroll.search.query.paging.ListPosition;
import dev.stackroll.search.query.paging.ListSort;
import dev.stackroll.search.query.paging.Pager;
import dev.stackroll.search.query.paging.Pager.TieOrder;
import dev.stackroll.search.query.paging.WindowedJoin;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads one page of events. Each is joined to its stack, which hides those of deleted stacks. */
public final class EventList {
  private static final Map<String, Column> SORTS =
      Map.of(
          "date", EventColumns.DATE,
          "created_utc", EventColumns.ARRIVAL,
          "count", EventColumns.COUNT);

  /** At the largest size of an event, one fetch is 25 MB. */
  private static final int EVENTS_PER_FETCH = 100;

  /** A page is on the heap several times over, so a thousand large events would exhaust it. */
  private static final int MAX_PAGE_CHARS = 16 << 20;

  private final EsqlRunner esql;
  private final ListQuery query;
  private final Column sortColumn;
  private final Pager pager;
  private final EventSelection selected;

  public EventList(EsqlRunner esql, ReadScope readScope, FilterLimits limits, ListQuery query) {
    this.esql = esql;
    this.query = query;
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
            .compose(positions -> loadEvents(positions, 0, new HashMap<>(), 0));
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

  /** Fetches the events from {@code start} on, until the page has its rows or is too large. */
  private Future<Page<StoredEvent>> loadEvents(
      List<ListPosition> positions, int start, Map<String, StoredEvent> loaded, long loadedChars) {
    int end = Math.min(start + EVENTS_PER_FETCH, Math.min(query.limit(), positions.size()));
    if (start == end || loadedChars >= MAX_PAGE_CHARS) {
      Page<ListPosition> page = pager.toPage(positions, start);
      Stream<StoredEvent> events = page.rows().stream().map(row -> loaded.get(row.id()));
      return Future.succeededFuture(page.withRows(events.filter(Objects::nonNull).toList()));
    }
    return new EventLookup(esql, selected.readScope())
        .find(positions.subList(start, end).stream().map(ListPosition::id).toList())
        .compose(
            found -> {
              found.events().forEach(event -> loaded.put(event.id(), event));
              return loadEvents(positions, end, loaded, loadedChars + found.payloadChars());
            });
  }
}
