package dev.stackroll.search.query.paging;

import dev.stackroll.model.query.ListQuery;
import dev.stackroll.model.query.Page;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Adds to a page the length of its whole list, if the query asks for it. */
public final class ListLength {
  /** The counting statement must give its answer in this column. */
  public static final String COLUMN = "row_count";

  private ListLength() {}

  public static <T> Future<Page<T>> addTo(
      Future<Page<T>> page, EsqlRunner esql, ListQuery query, Supplier<EsqlStatement> countRows) {
    if (!query.extras().contains(ListQuery.Extra.TOTAL)) {
      return page;
    }
    Future<Long> total =
        esql.run(countRows.get().pipe("LIMIT 1")).map(rows -> rows.get(0).number(COLUMN));
    return page.compose(read -> total.map(read::withTotal));
  }
}
