package dev.stackroll.search.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.QueryDsl;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.List;

/**
 * Sizes the window of a ranking from the share of stacks that pass its filter. A window that falls
 * short costs a second aggregation, so under a selective filter none is tried.
 */
final class RankingWindowSizer {
  /** Passing stacks are rarely spread evenly through the order. */
  private static final int MARGIN = 3;

  /** A wider window saves too little to be worth the risk of falling short. */
  private static final int LARGEST_PART_OF_STACKS = 16;

  private RankingWindowSizer() {}

  /** One window, or none. */
  static Future<List<Integer>> choose(Engine engine, EventSelection selected, int rows) {
    int smallest = rows + WindowedJoin.SPARE_ROWS;
    Condition filter = selected.needingJoin();
    if (filter.equals(Condition.always())) {
      return Future.succeededFuture(List.of(smallest));
    }
    if (!QueryDsl.isShallowEnough(filter)) {
      return Future.succeededFuture(List.of());
    }

    ObjectNode counting = Json.object().put("size", 0).put("track_total_hits", true);
    counting.set("query", QueryDsl.of(selected.visible().stacks()));
    counting.withObject("/aggs/passing").set("filter", QueryDsl.of(filter));
    return engine
        .search(engine.names().stacks(), counting)
        .map(
            counts -> {
              long stacks = counts.at("/hits/total/value").asLong();
              long passing = counts.at("/aggregations/passing/doc_count").asLong();
              long size =
                  smallest + MARGIN * (long) rows * (stacks - passing) / Math.max(passing, 1);
              long largest = Math.max(2L * smallest, stacks / LARGEST_PART_OF_STACKS);
              return size <= Math.min(largest, Statement.MAX_ROWS)
                  ? List.of((int) size)
                  : List.of();
            });
  }
}
