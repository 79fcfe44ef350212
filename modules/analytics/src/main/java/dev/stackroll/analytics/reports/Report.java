package dev.stackroll.analytics.reports;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.AnalyticsResult.ComparedRow;
import dev.stackroll.model.query.AnalyticsResult.Comparison;
import dev.stackroll.model.query.AnalyticsResult.ResultRow;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report's answer. Every row has every metric, and one that does not apply is NaN.
 *
 * @param interval blank unless the rows are buckets of time
 */
public record Report(
    String interval, List<String> dimensions, List<String> metrics, AnalyticsResult result) {
  static final double DOES_NOT_APPLY = Double.NaN;

  /** A cell is null, a string or a finite double. */
  public record Table(List<String> columns, List<List<@Nullable Object>> rows) {}

  /** Puts back the metrics that the query left out because they do not apply. */
  static Report of(AnalyticsQuery query, AnalyticsResult result) {
    UnaryOperator<Map<String, Double>> withEveryMetric =
        values ->
            Maps.toMap(query.metrics(), metric -> values.getOrDefault(metric, DOES_NOT_APPLY));
    List<ResultRow> rows =
        result.rows().stream().map(row -> mapValues(row, withEveryMetric)).toList();
    Comparison previous = result.previous();
    if (previous != null) {
      previous = new Comparison(previous.range(), withEveryMetric.apply(previous.totals()));
    }
    Map<String, Double> totals = withEveryMetric.apply(result.totals());
    var complete =
        new AnalyticsResult(
            result.range(),
            result.zone(),
            rows,
            totals,
            result.totalRows(),
            previous,
            result.plan());
    return new Report(query.interval(), query.groupBy(), query.metrics(), complete);
  }

  private static ResultRow mapValues(ResultRow row, UnaryOperator<Map<String, Double>> change) {
    ComparedRow previous = row.previous();
    if (previous != null) {
      previous = new ComparedRow(previous.bucket(), change.apply(previous.values()));
    }
    return new ResultRow(row.bucket(), row.dimensions(), change.apply(row.values()), previous);
  }

  /** Works out one row from the totals of two answers, in each of their periods. */
  static ResultRow combine(
      Map<String, @Nullable String> dimensions,
      AnalyticsResult first,
      AnalyticsResult second,
      BinaryOperator<Map<String, Double>> values) {
    Comparison firstBefore = first.previous();
    Comparison secondBefore = second.previous();
    return new ResultRow(
        null,
        dimensions,
        values.apply(first.totals(), second.totals()),
        firstBefore == null || secondBefore == null
            ? null
            : new ComparedRow(null, values.apply(firstBefore.totals(), secondBefore.totals())));
  }

  /**
   * Lays out the rows without the totals. With a comparison, the earlier figures follow as {@code
   * previous_} columns.
   */
  public Table table() {
    List<String> columns = new ArrayList<>(dimensions);
    columns.addAll(figureColumns());
    if (result.previous() != null) {
      figureColumns().forEach(name -> columns.add("previous_" + name));
    }
    return new Table(columns, result.rows().stream().map(this::cells).toList());
  }

  private List<String> figureColumns() {
    return interval.isBlank()
        ? metrics
        : Stream.concat(Stream.of("bucket"), metrics.stream()).toList();
  }

  private List<@Nullable Object> cells(ResultRow row) {
    List<@Nullable Object> cells = new ArrayList<>(row.dimensions().values());
    addFigures(cells, row.bucket(), row.values());
    if (result.previous() != null) {
      ComparedRow previous = requireNonNullElse(row.previous(), new ComparedRow(null, Map.of()));
      addFigures(cells, previous.bucket(), previous.values());
    }
    return cells;
  }

  private void addFigures(
      List<@Nullable Object> cells, @Nullable Instant bucket, Map<String, Double> values) {
    if (!interval.isBlank()) {
      cells.add(
          bucket == null
              ? null
              : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(bucket.atZone(result.zone())));
    }
    for (String metric : metrics) {
      double value = values.getOrDefault(metric, DOES_NOT_APPLY);
      cells.add(Double.isFinite(value) ? value : null);
    }
  }
}
