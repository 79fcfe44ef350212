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

/** The two plain ES|QL plans, which read raw events and compute every figure of every stack. */
record JoinBaselines(Elasticsearch elasticsearch, Stacks stacks, long projectId) {
  /** Matches the project's events in the data set's range. All baselines start from these. */
  static Condition inRange(long projectId) {
    return Condition.all(
        Condition.is(EventColumns.PROJECT, Long.toString(projectId)),
        Condition.between(
            EventColumns.DATE,
            RankingDataSet.RANGE.start().toEpochMilli(),
            RankingDataSet.RANGE.end().toEpochMilli() - 1));
  }

  /** Joins every event to its stack, and then filters, aggregates, sorts and cuts. */
  Future<List<Stack>> joinFirst(RankingCase query, int limit) {
    return firstPage(aggregate(join(events(), query)), query, limit);
  }

  /** Aggregates, and then joins every stack. The filter may test no field of an event. */
  Future<List<Stack>> aggregateThenJoin(RankingCase query, int limit) {
    return firstPage(join(aggregate(events()), query), query, limit);
  }

  /** Counts events and stacks by day. It leaves out the totals, which need a second statement. */
  Future<List<EsqlRow>> joinFirstStats() {
    return run(
        join(events(), RankingCase.BY_TOTAL)
            .pipe(
                "STATS events = SUM(count) BY stack_id, day = TO_LONG(date) / %d",
                Duration.ofDays(1).toMillis())
            .pipe("STATS events = SUM(events), stacks = COUNT(*) BY day")
            .pipe("LIMIT 50"));
  }

  private EsqlStatement events() {
    return new EsqlStatement(elasticsearch.names().events(), inRange(projectId));
  }

  private EsqlStatement join(EsqlStatement rows, RankingCase query) {
    return rows.pipe("LOOKUP JOIN %s ON stack_id", elasticsearch.names().stacks())
        .pipe("WHERE stack_live AND %s", query.esql());
  }

  private static EsqlStatement aggregate(EsqlStatement events) {
    String figures =
        Arrays.stream(StackFigure.values()).map(StackFigure::ofEvents).collect(joining(", "));
    return events.pipe("STATS %s BY stack_id", figures);
  }

  private Future<List<Stack>> firstPage(EsqlStatement groups, RankingCase query, int limit) {
    groups
        .pipe("SORT %s %s, stack_id", query.figure().column(), query.descending() ? "DESC" : "ASC")
        .pipe("LIMIT %d", limit + 1)
        .pipe(
            "KEEP stack_id, %s",
            Arrays.stream(StackFigure.values()).map(StackFigure::column).collect(joining(", ")));
    return run(groups)
        .map(rows -> rows.stream().limit(limit).map(row -> row.text("stack_id")).toList())
        .compose(stacks::find);
  }

  private Future<List<EsqlRow>> run(EsqlStatement statement) {
    return new EsqlRunner(elasticsearch, QueryLimits.DEFAULT.timeout()).run(statement);
  }
}
