package dev.stackroll.bench.ranking;

import static java.util.stream.Collectors.joining;

import dev.stackroll.catalog.stacks.Stacks;
import dev.stackroll.model.Stack;
import dev.stackroll.search.QueryLimits;
import dev.stackroll.search.client.Elasticsearch;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.StackFigure;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The plain ES|QL plan: join every event to its stack, then filter, aggregate, sort and cut. */
record JoinFirstBaseline(Elasticsearch elasticsearch, Stacks stacks, long projectId) {
  /** Matches the project's events in the data set's range. Both baselines start from these. */
  static Condition inRange(long projectId) {
    return Condition.all(
        Condition.is(EventColumns.PROJECT, Long.toString(projectId)),
        Condition.between(
            EventColumns.DATE,
            RankingDataSet.RANGE.start().toEpochMilli(),
            RankingDataSet.RANGE.end().toEpochMilli() - 1));
  }

  Future<List<Stack>> firstPage(RankingCase query, int limit) {
    String figures =
        Arrays.stream(StackFigure.values()).map(StackFigure::ofEvents).collect(joining(", "));
    EsqlStatement statement =
        joined()
            .pipe("WHERE stack_live AND %s", query.esql())
            .pipe("STATS %s BY stack_id", figures)
            .pipe(
                "SORT %s %s, stack_id",
                query.figure().column(), query.descending() ? "DESC" : "ASC")
            .pipe("LIMIT %d", limit + 1);
    return run(statement)
        .map(rows -> rows.stream().limit(limit).map(row -> row.text("stack_id")).toList())
        .compose(stacks::find);
  }

  /** Counts events and stacks by day. It leaves out the totals, which need a second statement. */
  Future<List<EsqlRow>> stats() {
    return run(
        joined()
            .pipe("WHERE stack_live")
            .pipe(
                "STATS events = SUM(count) BY stack_id, day = TO_LONG(date) / %d",
                Duration.ofDays(1).toMillis())
            .pipe("STATS events = SUM(events), stacks = COUNT(*) BY day")
            .pipe("LIMIT 50"));
  }

  private EsqlStatement joined() {
    return new EsqlStatement(elasticsearch.names().events(), inRange(projectId))
        .pipe("LOOKUP JOIN %s ON stack_id", elasticsearch.names().stacks());
  }

  private Future<List<EsqlRow>> run(EsqlStatement statement) {
    return new EsqlRunner(elasticsearch, QueryLimits.DEFAULT.timeout()).run(statement);
  }
}
