package dev.stackroll.client;

import io.vertx.core.json.JsonObject;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an analytics query. A figure that has no value, such as an average of nothing, or
 * that would mix currencies, is NaN.
 *
 * @param warnings what the answer lacks; empty when it is complete
 * @param json the whole reply, with its range, plan and comparison
 */
public record AnalyticsReply(
    List<Row> rows,
    Map<String, Double> totals,
    long totalRows,
    List<String> warnings,
    JsonObject json) {
  /**
   * The bucket is null if the query has no interval, or if only the compared range has it. A
   * dimension is null if the events lack it.
   */
  public record Row(
      @Nullable OffsetDateTime bucket,
      Map<String, @Nullable String> dimensions,
      Map<String, Double> values) {}

  static AnalyticsReply of(JsonObject json) {
    return new AnalyticsReply(
        JsonLists.of(json, "rows", AnalyticsReply::row),
        numbers(json.getJsonObject("totals")),
        json.getLong("total_rows"),
        JsonLists.texts(json.getJsonObject("plan"), "warnings"),
        json);
  }

  /** Gives a metric's total in each of its currencies. It is empty if the metric has none. */
  public Map<String, Double> totalByCurrency(String metric) {
    return byCurrency(json, metric);
  }

  /** Gives the same for the row at an index of {@link #rows}. */
  public Map<String, Double> valueByCurrency(int row, String metric) {
    return byCurrency(json.getJsonArray("rows").getJsonObject(row), metric);
  }

  private static Map<String, Double> byCurrency(JsonObject holder, String metric) {
    return numbers(
        holder
            .getJsonObject("by_currency", JsonObject.of())
            .getJsonObject(metric, JsonObject.of()));
  }

  private static Row row(JsonObject row) {
    String bucket = row.getString("bucket");
    Map<String, @Nullable String> dimensions = new LinkedHashMap<>();
    row.getJsonObject("dimensions")
        .forEach(entry -> dimensions.put(entry.getKey(), (String) entry.getValue()));
    return new Row(
        bucket == null ? null : OffsetDateTime.parse(bucket),
        Collections.unmodifiableMap(dimensions),
        numbers(row.getJsonObject("values")));
  }

  private static Map<String, Double> numbers(JsonObject json) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    json.forEach(
        entry ->
            numbers.put(
                entry.getKey(),
                entry.getValue() instanceof Number number ? number.doubleValue() : Double.NaN));
    return Collections.unmodifiableMap(numbers);
  }
}
