package dev.stackroll.search.query;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** One page of events. Each is joined to its stack, which also hides those of deleted stacks. */
public final class EventList {
  private static final Map<String, Column> SORTS =
      Map.of(
          "date", EventColumns.DATE,
          "created_utc", EventColumns.ARRIVAL,
          "count", EventColumns.COUNT);

  private final Engine engine;
  private final ListQuery query;
  private final Column sorted;
  private final Paging paging;
  private final Matching matching;

  public EventList(Engine engine, FilterLimits limits, ListQuery query) {
    this.engine = engine;
    this.query = query;
    Sort<Column> sort = Sort.parse(query.sort(), "-date", SORTS);
    sorted = sort.key();
    paging = new Paging("events", query, sort);
    matching = Matching.of(engine.names(), query.selection(), paging.range(), paging.now(), limits);
  }

  public Future<Page<StoredEvent>> run() {
    int rows = paging.rowsToRead();
    var join =
        new WindowedJoin(
            engine,
            matching,
            start -> matching.narrowedBy(start.notBeforeStart(sorted)).candidates());
    // Lucene finds the top events cheaply, so a window that falls short has cost little.
    List<Integer> windows = List.of(2 * rows + WindowedJoin.SPARE_ROWS, Statement.MAX_ROWS);
    Future<Page<StoredEvent>> page =
        join.first(rows, paging.keyset(sorted.name(), EventColumns.ID.name(), false), windows)
            .map(paging::page)
            .compose(this::hydrate);
    return Totals.addTo(page, engine, query, this::counting);
  }

  private Statement counting() {
    return matching
        .groups((statement, keys) -> statement.pipe("STATS events = COUNT(*) BY %s", keys))
        .pipe("STATS %s = SUM(events)", Totals.COLUMN);
  }

  private Future<Page<StoredEvent>> hydrate(Page<Position> page) {
    List<String> ids = page.rows().stream().map(Position::id).toList();
    return new EventLookup(engine).find(matching.scope(), ids).map(page::withRows);
  }
}
