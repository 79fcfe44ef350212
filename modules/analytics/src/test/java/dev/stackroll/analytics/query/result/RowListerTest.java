package dev.stackroll.analytics.query.result;

import static com.google.common.collect.Iterables.getOnlyElement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RowListerTest {
  private static final Instant NOW = Instant.parse("2026-06-15T06:00:00Z");
  private static final int MOST_GROUPS = 100_000;

  private final QueryBudget budget = new QueryBudget(null, Duration.ofMinutes(1), new AtomicLong());
  private final ResolvedQuery query =
      new QueryResolver(AnalyticsRules.initial(ZoneOffset.UTC), FilterRules.DEFAULT)
          .resolve(
              AnalyticsQuery.of(1, NOW, "ticket")
                  .metrics(List.of("events"))
                  .groupBy(List.of("page"))
                  .build());

  @Test
  void eachRangeOfAComparisonMayHaveAsManyGroupsAsAQueryWithoutOne() {
    budget.allowForTwoRanges();
    var lister = new RowLister(query, budget, tableOfPages("/old/"));

    RowLister.Listing listing = lister.list(tableOfPages("/new/"), group -> true);

    assertThat(listing.total()).isEqualTo(2 * MOST_GROUPS);
  }

  private ResultTable tableOfPages(String prefix) {
    List<Metric.Aggregate> events = getOnlyElement(query.aggregatesBySubject().values());
    SubQuery subQuery =
        SubQuery.of(
            events,
            query.filter(),
            query.groupBy(),
            query.timelineOfRows(query.range()),
            SubQuery.VisitorAccuracy.UNWANTED,
            SegmentMembers.EVERYONE);
    var cells = new CellCollector(subQuery, budget);
    for (int i = 0; i < MOST_GROUPS; i++) {
      String page = prefix + i;
      cells.add(NOW, dimension -> page, Measures.of(Map.of(SumMeasure.EVENTS, 1L)), 0);
    }
    return new ResultTable(
        query,
        subQuery.timeline(),
        Map.of(events.get(0).subject(), cells.finish()),
        Map.of(),
        QueryPlan.of(List.of()));
  }
}
