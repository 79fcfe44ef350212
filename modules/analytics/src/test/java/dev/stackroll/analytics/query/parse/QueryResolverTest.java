package dev.stackroll.analytics.query.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.model.Problem;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.query.AnalyticsQuery;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryResolverTest {
  private final AnalyticsQuery.Builder request =
      AnalyticsQuery.of(1, Instant.parse("2026-06-15T12:00:00Z"), "ticket");

  @Test
  void aMetricThatIsShownTestedAndOrderedByIsOneColumn() {
    request
        .metrics(List.of("visitors"))
        .having(List.of("visitors>1"))
        .orderBy(List.of("-visitors"));

    assertThat(resolve().columns()).hasSize(1);
  }

  @Test
  void aMetricThatIsOnlyTestedIsReadButNotShown() {
    request.metrics(List.of("visitors")).having(List.of("events >= 2"));

    ResolvedQuery query = resolve();
    assertThat(query.columns()).hasSize(2);
    assertThat(query.shownColumns()).containsOnlyKeys("visitors");
  }

  @Test
  void metricsOfOneEventShareASubQuery() {
    request.metrics(List.of("visitors", "bounce_rate", "sum:price@purchase", "events:purchase"));

    assertThat(resolve().aggregatesBySubject().keySet())
        .extracting(MetricSubject::event)
        .containsExactly("pageview", "purchase");
  }

  @Test
  void aSessionMetricByPageIsRefusedUnlessItMayBeOmitted() {
    request.metrics(List.of("visitors", "bounce_rate")).groupBy(List.of("page"));
    assertThatThrownBy(this::resolve)
        .isInstanceOf(Problem.class)
        .hasMessageContaining("cannot be grouped or filtered by");

    request.with(AnalyticsQuery.Option.OMIT_INAPPLICABLE_METRICS);
    assertThat(resolve().shownColumns()).containsOnlyKeys("visitors");
  }

  @Test
  void aWindowNeedsAnInterval() {
    request.metrics(List.of("cumulative(events)"));
    assertThatThrownBy(this::resolve).hasMessageContaining("needs an interval");

    request.interval("day");
    assertThat(resolve().columns()).hasSize(1);
  }

  @Test
  void rowsCanBeOrderedOnlyByADimensionThatTheyAreGroupedBy() {
    request.orderBy(List.of("country"));

    assertThatThrownBy(this::resolve).hasMessageContaining("unless it is in group_by");
  }

  private ResolvedQuery resolve() {
    return new QueryResolver(AnalyticsRules.initial(ZoneOffset.UTC), FilterRules.DEFAULT)
        .resolve(request.build());
  }
}
