package dev.stackroll.search.query;

import dev.stackroll.model.bus.ListQuery;
import dev.stackroll.model.bus.Page;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Adds to a page the length of its whole list, if the query asks for it. */
final class ListLength {
  /** The counting statement must give its answer in this column. */
  static final String COLUMN = "row_count";

  private ListLength() {}

  static <T> Future<Page<T>> addTo(
      Future<Page<T>> page, Engine esql, ListQuery query, Supplier<Statement> countRows) {
    if (!query.extras().contains(ListQuery.Extra.TOTAL)) {
      return page;
    }
    Future<Long> total =
        esql.run(countRows.get().pipe("LIMIT 1")).map(rows -> rows.get(0).number(COLUMN));
    return page.compose(read -> total.map(read::withTotal));
  }
}
