package dev.stackroll.model.query;

import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an {@link AnalyticsQuery}. Values are by metric key, in the order asked for.
 *
 * @param totals cover the whole range and every group, whatever rows are shown
 * @param totalRows counted before paging
 * @param previous null without a comparison
 */
public record AnalyticsResult(
    TimeRange range,
    ZoneId zone,
    List<AnalyticsResult.ResultRow> rows,
    MetricFigures totals,
    long totalRows,
    @Nullable Comparison previous,
    QueryPlan plan) {

  public AnalyticsResult withRemarks(QueryPlan remarks) {
    return new AnalyticsResult(
        range, zone, rows, totals, totalRows, previous, QueryPlan.of(List.of(plan, remarks)));
  }

  /**
   * One row of the result.
   *
   * @param bucket the start of its time bucket; null without an interval, or if only the compared
   *     range has a bucket in this position, and then every value is NaN
   * @param dimensions in the order of the grouping; null where one is missing
   * @param previous null without a comparison, or if the other range has no bucket in this position
   */
  public record ResultRow(
      @Nullable Instant bucket,
      Map<String, @Nullable String> dimensions,
      MetricFigures values,
      @Nullable ComparedRow previous) {}

  /** A row's counterpart in the range that it is compared with. */
  public record ComparedRow(@Nullable Instant bucket, MetricFigures values) {}

  /** The range is the one that was read, which may be only the first part of the one asked for. */
  public record Comparison(TimeRange range, MetricFigures totals) {}
}
