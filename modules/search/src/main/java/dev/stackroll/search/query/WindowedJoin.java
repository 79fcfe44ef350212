package dev.stackroll.search.query;

import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds the first rows of an order that pass the join, while joining few. It joins only a window of
 * the best candidates, and goes on past them until the page is full or the candidates run out. The
 * last window has no end, so the windows' sizes decide the cost and never the answer.
 *
 * @param candidates the unjoined rows, which it may narrow to those past the keyset's start
 */
record WindowedJoin(
    Engine engine, EventSelection matching, Function<Keyset, Statement> candidates) {
  /** Room for rows of stacks that are deleted or not yet copied, which no filter lets through. */
  static final int SPARE_ROWS = 16;

  Future<List<ListPosition>> first(int rows, Keyset keyset, List<Integer> windows) {
    return fill(new LinkedHashMap<>(), rows, keyset, windows);
  }

  // Found rows go by id, since a stack whose figures change between two windows can be in both.
  private Future<List<ListPosition>> fill(
      Map<String, ListPosition> found, int rows, Keyset keyset, List<Integer> windows) {
    boolean last = windows.isEmpty();
    return engine
        .run(last ? allPassing(keyset, rows) : window(keyset, windows.get(0)))
        .compose(
            joined -> {
              joined.stream()
                  .filter(row -> last || row.isTrue("passes"))
                  .map(keyset::positionOf)
                  .forEach(position -> found.putIfAbsent(position.id(), position));
              if (last || found.size() >= rows || joined.size() < windows.get(0)) {
                return Future.succeededFuture(found.values().stream().limit(rows).toList());
              }
              Keyset rest = keyset.startingAfter(keyset.positionOf(joined.get(joined.size() - 1)));
              return fill(found, rows, rest, windows.subList(1, windows.size()));
            });
  }

  private Statement window(Keyset keyset, int size) {
    Statement statement = matching.join(keyset.take(candidates.apply(keyset), size));
    statement.pipe("EVAL passes = %s", statement.expression(matching.afterJoin()));
    // A join need not keep the order of its input.
    return keyset
        .sortAndLimit(statement, size)
        .pipe("KEEP %s, %s, passes", keyset.metric(), keyset.id());
  }

  private Statement allPassing(Keyset keyset, int rows) {
    Statement statement =
        matching.join(keyset.skipToStart(candidates.apply(keyset))).where(matching.afterJoin());
    return keyset.sortAndLimit(statement, rows).pipe("KEEP %s, %s", keyset.metric(), keyset.id());
  }
}
