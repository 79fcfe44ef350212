package dev.stackroll.api.analytics;

import com.google.common.collect.Lists;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer to an analytics query. A row is converted only when it is written. */
@Schema(name = "AnalyticsResult")
public record QueryReply(
    RangeReply range,
    String timeZone,
    MetricValues totals,
    @Nullable CurrencyValues byCurrency,
    @Property("Counted before paging.") long totalRows,
    @Property("Only with compare.") @Nullable EarlierTotals previous,
    PlanReply plan,
    List<Row> rows) {
  @Schema(optional = true)
  public record EarlierTotals(
      @Property("Cut to as much time as has passed of the query's own range.") RangeReply range,
      MetricValues totals,
      @Nullable CurrencyValues byCurrency,
      MetricValues change,
      @Nullable CurrencyValues changeByCurrency) {}

  @Schema(name = "AnalyticsRow")
  public record Row(
      @Property(
              "Its start, with the zone's offset. Null if only the compared range has this bucket.")
          @ShownIfNull
          @Nullable OffsetDateTime bucket,
      @Property(types = "string, null") Map<String, @Nullable String> dimensions,
      MetricValues values,
      @Nullable CurrencyValues byCurrency,
      @Property("The row of the same group and bucket position in the compared range.")
          @Nullable EarlierRow previous) {}

  @Schema(optional = true)
  public record EarlierRow(
      @ShownIfNull @Nullable OffsetDateTime bucket,
      MetricValues values,
      @Nullable CurrencyValues byCurrency,
      MetricValues change,
      @Nullable CurrencyValues changeByCurrency) {}

  static QueryReply of(AnalyticsResult result) {
    AnalyticsResult.Comparison earlier = result.previous();
    return new QueryReply(
        RangeReply.of(result.range()),
        result.zone().getId(),
        MetricValues.of(result.totals().plain()),
        CurrencyValues.of(result.totals()),
        result.totalRows(),
        earlier == null
            ? null
            : new EarlierTotals(
                RangeReply.of(earlier.range()),
                MetricValues.of(earlier.totals().plain()),
                CurrencyValues.of(earlier.totals()),
                MetricValues.change(result.totals(), earlier.totals()),
                CurrencyValues.change(result.totals(), earlier.totals())),
        PlanReply.of(result.plan()),
        Lists.transform(result.rows(), row -> row(row, result.zone())));
  }

  private static Row row(AnalyticsResult.ResultRow row, ZoneId zone) {
    AnalyticsResult.ComparedRow earlier = row.previous();
    return new Row(
        inZone(row.bucket(), zone),
        row.dimensions(),
        MetricValues.of(row.values().plain()),
        CurrencyValues.of(row.values()),
        earlier == null
            ? null
            : new EarlierRow(
                inZone(earlier.bucket(), zone),
                MetricValues.of(earlier.values().plain()),
                CurrencyValues.of(earlier.values()),
                MetricValues.change(row.values(), earlier.values()),
                CurrencyValues.change(row.values(), earlier.values())));
  }

  /** With the zone's offset, the bucket of a day shows that day's date. */
  private static @Nullable OffsetDateTime inZone(@Nullable Instant start, ZoneId zone) {
    return start == null ? null : OffsetDateTime.ofInstant(start, zone);
  }
}
