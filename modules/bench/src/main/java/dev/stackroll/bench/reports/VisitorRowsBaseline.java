package dev.stackroll.bench.reports;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Has Elasticsearch return one aggregated row for each visitor. It is told how many there are, and
 * so needs the fewest requests.
 */
record VisitorRowsBaseline(Elasticsearch elasticsearch, long projectId, long visitors) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  /** This leaves room below Elasticsearch's limit of rows for an uneven spread. */
  private static final int ROWS_PER_REQUEST = 9_500;

  /** A row has a column for each of the events, which holds the first time of that event. */
  Future<Long> countRows(List<String> events) {
    String index =
        events.stream().anyMatch(Hit::isStacked)
            ? elasticsearch.names().rawEvents()
            : elasticsearch.names().hits();
    String columns =
        events.stream()
            .map("MIN(date) WHERE hit.name == \"%s\""::formatted)
            .collect(Collectors.joining(", "));
    Condition documents =
        Condition.all(
            Condition.is(EventColumns.PROJECT, Long.toString(projectId)),
            Condition.oneOf(HitColumns.NAME, events));
    long slices = visitors / ROWS_PER_REQUEST + 1;
    long width = Long.divideUnsigned(-1, slices);
    Future<Long> rows = Future.succeededFuture(0L);
    for (long slice = 0; slice < slices; slice++) {
      long first = Long.MIN_VALUE + slice * width;
      Condition inSlice = Condition.between(HitColumns.VISITOR, first, first + width - 1);
      EsqlStatement statement =
          new EsqlStatement(index, Condition.all(documents, inSlice))
              .pipe("STATS %s BY hit.visitor", columns)
              .pipe("LIMIT %d", EsqlStatement.MAX_ROWS);
      rows =
          rows.compose(
              sum ->
                  new EsqlRunner(elasticsearch, TIME_LIMIT)
                      .run(statement)
                      .map(more -> sum + more.size()));
    }
    return rows;
  }
}
