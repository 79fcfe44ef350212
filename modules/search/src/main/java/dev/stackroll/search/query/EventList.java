package dev.stackroll.search.query;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One page of events. Each is joined to its stack, which also hides those of deleted stacks. */
public final class EventList {
  private static final Map<String, Column> SORTS =
      Map.of(
          "date", EventColumns.DATE,
          "created_utc", EventColumns.ARRIVAL,
          "count", EventColumns.COUNT);

  /** At the largest size of an event, one fetch is 25 MB. */
  private static final int EVENTS_A_FETCH = 100;

  /** A page is on the heap several times over, so a thousand large events would exhaust it. */
  private static final int FULL_PAGE_CHARS = 16 << 20;

  private final Engine engine;
  private final ListQuery query;
  private final Column sorted;
  private final Pager pager;
  private final EventSelection selected;

  public EventList(Engine engine, Visible visible, FilterLimits limits, ListQuery query) {
    this.engine = engine;
    this.query = query;
    ListSort<Column> sort = ListSort.parse(query.sort(), "-date", SORTS);
    sorted = sort.key();
    pager = new Pager("events", query, sort);
    selected =
        EventSelection.of(
            engine.names(), visible, query.selection(), pager.range(), pager.now(), limits);
  }

  public Future<Page<StoredEvent>> run() {
    int rows = pager.rowsToRead();
    var join =
        new WindowedJoin(
            engine,
            selected,
            start -> selected.narrowedBy(start.notBeforeStart(sorted)).candidates());
    // Lucene finds the top events cheaply, so a window that falls short has cost little.
    List<Integer> windows = List.of(2 * rows + WindowedJoin.SPARE_ROWS, Statement.MAX_ROWS);
    Future<Page<StoredEvent>> page =
        join.first(rows, pager.keyset(sorted.name(), EventColumns.ID.name(), false), windows)
            .compose(read -> hydrate(read, 0, new HashMap<>(), 0));
    return ListLength.addTo(page, engine, query, this::counting);
  }

  private Statement counting() {
    return selected
        .groups((statement, keys) -> statement.pipe("STATS events = COUNT(*) BY %s", keys))
        .pipe("STATS %s = SUM(events)", ListLength.COLUMN);
  }

  /** Fetches the events from {@code start} on, until the page has its rows or its weight. */
  private Future<Page<StoredEvent>> hydrate(
      List<ListPosition> read, int start, Map<String, StoredEvent> events, long weight) {
    int end = Math.min(start + EVENTS_A_FETCH, Math.min(query.limit(), read.size()));
    if (start == end || weight >= FULL_PAGE_CHARS) {
      Page<ListPosition> page = pager.page(read, start);
      return Future.succeededFuture(
          page.withRows(
              page.rows().stream()
                  .map(row -> events.get(row.id()))
                  .filter(Objects::nonNull)
                  .toList()));
    }
    List<String> ids = read.subList(start, end).stream().map(ListPosition::id).toList();
    return new EventLookup(engine, selected.visible())
        .find(ids)
        .compose(
            found -> {
              found.events().forEach(event -> events.put(event.id(), event));
              return hydrate(read, end, events, weight + found.payloadChars());
            });
  }
}
