package dev.stackroll.analytics.query.execute;

import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.plan.ComparisonCut;
import dev.stackroll.analytics.query.rollup.EventHistoryReader;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.util.List;

/**
 * Runs a query against as much of the compared range as has passed of its own.
 *
 * @param whole the compared range before it is cut
 */
record ComparisonRunner(QueryContext context, ResolvedQuery query, TimeRange whole) {
  /** Often only the cut needs Elasticsearch, so during an outage it moves to a whole rollup row. */
  Future<AnalyticsResult> run() {
    context.budget().allowForTwoRanges();
    ComparisonCut exact = ComparisonCut.of(query, whole, context.rules());
    ComparisonCut onRows = ComparisonCut.withoutRawEvents(query, whole, context.rules());
    return runWith(exact)
        .recover(
            failure ->
                Problem.Code.STORAGE_FAILURE.isCodeOf(failure) && !onRows.equals(exact)
                    ? runWith(onRows)
                    : Future.failedFuture(failure));
  }

  private Future<AnalyticsResult> runWith(ComparisonCut cut) {
    Future<AnalyticsResult> result = QueryExecutor.run(context, query, cut.range());
    Future<QueryPlan> remarks = remarksThatMatter(cut.remarks());
    return Future.all(result, remarks).map(both -> result.result().withRemarks(remarks.result()));
  }

  /** A compared range with no events needs no warning that its end was moved. */
  private Future<QueryPlan> remarksThatMatter(QueryPlan remarks) {
    if (remarks.isComplete()) {
      return Future.succeededFuture(remarks);
    }
    List<MetricSubject> subjects = List.copyOf(query.aggregatesBySubject().keySet());
    return new EventHistoryReader(context, whole)
        .read(subjects)
        .map(
            history ->
                subjects.stream().anyMatch(each -> history.mayHaveEventsBefore(each, whole.end())))
        .map(hasEvents -> hasEvents ? remarks : QueryPlan.EMPTY);
  }
}
