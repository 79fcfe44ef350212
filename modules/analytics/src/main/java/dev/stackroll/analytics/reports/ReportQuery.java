package dev.stackroll.analytics.reports;

import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.Segment;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every report is asked, as the caller wrote it.
 *
 * @param zone null for the project's
 * @param compare blank for no comparison
 */
public record ReportQuery(
    long projectId,
    Instant now,
    String ticket,
    String time,
    @Nullable ZoneId zone,
    String filter,
    List<Segment> segments,
    String compare,
    AnalyticsQuery.Source source) {
  /**
   * The part of a list to show.
   *
   * @param sort blank for the report's own order
   * @param limit null for all rows
   * @param withTotals false for a caller that has the totals already
   */
  public record Paging(String sort, @Nullable Integer limit, int skip, boolean withTotals) {}

  AnalyticsQuery.Builder withMetrics(List<String> metrics) {
    return AnalyticsQuery.of(projectId, now, ticket)
        .time(time)
        .zone(zone)
        .filter(filter)
        .segments(segments)
        .compare(compare)
        .source(source)
        .metrics(metrics)
        .with(AnalyticsQuery.Option.OMIT_INAPPLICABLE_METRICS);
  }

  /** The list is ordered by the first metric, unless the caller has another order. */
  AnalyticsQuery.Builder listOf(List<String> dimensions, List<String> metrics, Paging paging) {
    AnalyticsQuery.Builder list =
        withMetrics(metrics)
            .groupBy(dimensions)
            .orderBy(paging.sort().isBlank() ? List.of() : List.of(paging.sort()))
            .limit(paging.limit())
            .skip(paging.skip());
    return paging.withTotals() ? list : list.with(AnalyticsQuery.Option.NO_TOTALS);
  }
}
