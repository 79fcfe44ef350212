package dev.stackroll.search.query.paging;

import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.StackFilterResolver;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Finds the first rows of an order that pass the join with their stacks, while joining as few as it
 * can. It joins only a window of the best candidates. If too few of them pass, it has the filter on
 * stacks resolved to ids, and goes on past them until the page is full or the candidates run out.
 * The last statement has no window, so the windows' sizes decide the cost and never the answer.
 */
public final class WindowedJoin {
  /** A window needs room for stacks that are deleted or not yet copied, which never pass. */
  private static final int SPARE_ROWS = 16;

  /** One window then fills the page under a filter that a third of the candidates pass. */
  private static final int CANDIDATES_PER_FILTERED_ROW = 4;

  private final EsqlRunner esql;
  private final int rows;
  private final BiFunction<EventSelection, Keyset, EsqlStatement> candidates;

  /** Rows are kept by id, since a stack whose figure changes between two windows can be in both. */
  private final Map<String, ListPosition> found = new LinkedHashMap<>();

  /**
   * @param candidates starts a statement of unjoined rows, and may skip those before the keyset
   */
  public WindowedJoin(
      EsqlRunner esql, int rows, BiFunction<EventSelection, Keyset, EsqlStatement> candidates) {
    this.esql = esql;
    this.rows = rows;
    this.candidates = candidates;
  }

  public Future<List<ListPosition>> findFirstRows(EventSelection events, Keyset start) {
    int size = SPARE_ROWS + rows * (events.hasStackFilter() ? CANDIDATES_PER_FILTERED_ROW : 1);
    return joinWindow(events, start, size, rest -> goOnResolved(events, rest));
  }

  private Future<List<ListPosition>> goOnResolved(EventSelection events, Keyset start) {
    return new StackFilterResolver(esql, events)
        .resolve()
        .compose(
            resolved ->
                resolved.equals(events)
                    ? joinWindow(
                        events, start, EsqlStatement.MAX_ROWS, rest -> joinAll(events, rest))
                    : findFirstRows(resolved, start));
  }

  private Future<List<ListPosition>> joinWindow(
      EventSelection events,
      Keyset start,
      int size,
      Function<Keyset, Future<List<ListPosition>>> ifShort) {
    EsqlStatement joined = events.joinStacks(start.take(candidates.apply(events, start), size));
    joined.pipe("EVAL passes = %s", joined.expression(events.conditionAfterJoin()));
    // The window is sorted again, because a join need not keep the order of its input.
    start.sortAndLimit(joined, size);
    return esql.run(joined.pipe("KEEP %s, %s, passes", start.sortColumn(), start.idColumn()))
        .compose(
            window -> {
              List<ListPosition> page =
                  add(window.stream().filter(row -> row.isTrue("passes")).toList(), start);
              return page.size() == rows || window.size() < size
                  ? Future.succeededFuture(page)
                  : ifShort.apply(start.startingAfter(window.get(size - 1)));
            });
  }

  private Future<List<ListPosition>> joinAll(EventSelection events, Keyset start) {
    EsqlStatement joined = events.joinStacks(start.skipToStart(candidates.apply(events, start)));
    start.sortAndLimit(joined.where(events.conditionAfterJoin()), rows);
    return esql.run(joined.pipe("KEEP %s, %s", start.sortColumn(), start.idColumn()))
        .map(passing -> add(passing, start));
  }

  /** Gives the page so far. */
  private List<ListPosition> add(List<EsqlRow> passing, Keyset keyset) {
    keyset.positionsOf(passing).forEach(position -> found.putIfAbsent(position.id(), position));
    return found.values().stream().limit(rows).toList();
  }
}
