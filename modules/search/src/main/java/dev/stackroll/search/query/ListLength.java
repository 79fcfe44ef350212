package dev.stackroll.search.query;

import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Adds to a page the length of its whole list, if the query asks for it. */
final class ListLength {
  /** The column in which a counting statement gives its answer. */
  static final String COLUMN = "row_count";

  private ListLength() {}

  static <T> Future<Page<T>> addTo(
      Future<Page<T>> page, Engine engine, ListQuery query, Supplier<Statement> counting) {
    if (!query.extras().contains(ListQuery.Extra.TOTAL)) {
      return page;
    }
    Future<Long> total =
        engine.run(counting.get().pipe("LIMIT 1")).map(rows -> rows.get(0).number(COLUMN));
    return page.compose(read -> total.map(read::withTotal));
  }
}
