package dev.stackroll.search.query.stacks;

import dev.stackroll.search.client.Searches;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.paging.WindowedJoin;
import dev.stackroll.search.query.selection.EventSelection;
import io.vertx.core.Future;
import java.util.List;

/**
 * Sizes the window of a ranking's {@link WindowedJoin} from the share of stacks that pass its
 * filter. A window that falls short costs a second aggregation, so a selective filter gets none.
 */
final class RankingWindowSizer {
  /** Passing stacks are rarely spread evenly through the order. */
  private static final int SAFETY_FACTOR = 3;

  /** A window of more than one in this many stacks saves too little to risk falling short. */
  private static final int MIN_STACKS_PER_WINDOW_ROW = 16;

  private static final String PASSING = "passing";

  private RankingWindowSizer() {}

  /** Gives the size of one window, or an empty list if the join should use none. */
  static Future<List<Integer>> chooseWindows(EsqlRunner esql, EventSelection events, int rows) {
    Condition filter = events.filterAfterJoin();
    if (filter.equals(Condition.always())) {
      return Future.succeededFuture(List.of(rows + WindowedJoin.SPARE_ROWS));
    }
    if (!QueryDsl.isShallowEnough(filter)) {
      return Future.succeededFuture(List.of());
    }
    return esql.search(
            search ->
                Searches.counting(search, esql.names().stacks(), events.readScope().visibleStacks())
                    .aggregations(PASSING, stacks -> stacks.filter(QueryDsl.of(filter))))
        .map(
            counts ->
                windowsFor(
                    rows,
                    Searches.totalOf(counts),
                    Searches.aggregateOf(counts, PASSING).filter().docCount()));
  }

  private static List<Integer> windowsFor(long rows, long stacks, long passing) {
    long smallest = rows + WindowedJoin.SPARE_ROWS;
    long size = smallest + SAFETY_FACTOR * rows * (stacks - passing) / Math.max(passing, 1);
    long largest = Math.max(2 * smallest, stacks / MIN_STACKS_PER_WINDOW_ROW);
    return size <= Math.min(largest, EsqlStatement.MAX_ROWS) ? List.of((int) size) : List.of();
  }
}
