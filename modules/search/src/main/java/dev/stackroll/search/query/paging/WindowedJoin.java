package dev.stackroll.search.query.paging;

import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds the first rows of an order that pass the join with their stacks, while joining as few as it
 * can. It joins only a window of the best candidates, and goes on past them until the page is full
 * or the candidates run out. The last statement has no window, so the windows' sizes decide the
 * cost and never the answer.
 *
 * @param candidates starts a statement of unjoined rows, and may skip those before the keyset
 */
public record WindowedJoin(
    EsqlRunner esql, EventSelection events, Function<Keyset, EsqlStatement> candidates) {
  /** A window needs room for stacks that are deleted or not yet copied, which never pass. */
  public static final int SPARE_ROWS = 16;

  public Future<List<ListPosition>> findFirstRows(
      int rows, Keyset keyset, List<Integer> windowSizes) {
    return findMore(new LinkedHashMap<>(), rows, keyset, windowSizes);
  }

  /** Rows are kept by id, since a stack whose figure changes between two windows can be in both. */
  private Future<List<ListPosition>> findMore(
      Map<String, ListPosition> found, int rows, Keyset keyset, List<Integer> windowSizes) {
    boolean isLast = windowSizes.isEmpty();
    return esql.run(
            isLast ? joinAllRemaining(keyset, rows) : joinWindow(keyset, windowSizes.get(0)))
        .compose(
            joined -> {
              joined.stream()
                  .filter(row -> isLast || row.isTrue("passes"))
                  .map(keyset::positionOf)
                  .forEach(position -> found.putIfAbsent(position.id(), position));
              if (isLast || found.size() >= rows || joined.size() < windowSizes.get(0)) {
                return Future.succeededFuture(found.values().stream().limit(rows).toList());
              }
              Keyset rest = keyset.startingAfter(joined.get(joined.size() - 1));
              return findMore(found, rows, rest, windowSizes.subList(1, windowSizes.size()));
            });
  }

  private EsqlStatement joinWindow(Keyset keyset, int size) {
    EsqlStatement joined = events.joinStacks(keyset.take(candidates.apply(keyset), size));
    joined.pipe("EVAL passes = %s", joined.expression(events.conditionAfterJoin()));
    // The window is sorted again, because a join need not keep the order of its input.
    keyset.sortAndLimit(joined, size);
    return joined.pipe("KEEP %s, %s, passes", keyset.sortColumn(), keyset.idColumn());
  }

  private EsqlStatement joinAllRemaining(Keyset keyset, int rows) {
    EsqlStatement joined = events.joinStacks(keyset.skipToStart(candidates.apply(keyset)));
    keyset.sortAndLimit(joined.where(events.conditionAfterJoin()), rows);
    return joined.pipe("KEEP %s, %s", keyset.sortColumn(), keyset.idColumn());
  }
}
