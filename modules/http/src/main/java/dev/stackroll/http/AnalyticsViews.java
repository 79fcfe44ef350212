package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.AnalyticsResult;
import dev.stackroll.model.bus.QueryPlan;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of analytics answers. */
final class AnalyticsViews {
  /** Every whole number up to here is a double. */
  private static final double MAX_WHOLE = 0x1p53;

  private AnalyticsViews() {}

  static ObjectNode result(AnalyticsResult result) {
    ObjectNode json = withoutRows(result);
    json.putArray("rows")
        .addAll(result.rows().stream().map(row -> row(row, result.zone())).toList());
    return json;
  }

  static ObjectNode withoutRows(AnalyticsResult result) {
    ObjectNode json = period(result.range(), result.zone());
    json.set("totals", numbers(result.totals()));
    json.put("total_rows", result.totalRows());
    AnalyticsResult.Comparison previous = result.previous();
    if (previous != null) {
      ObjectNode earlier = json.putObject("previous");
      earlier.set("range", range(previous.range()));
      earlier.set("totals", numbers(previous.totals()));
      earlier.set("change", change(result.totals(), previous.totals()));
    }
    return json.set("plan", plan(result.plan()));
  }

  static ObjectNode period(TimeRange range, ZoneId zone) {
    return Json.object().<ObjectNode>set("range", range(range)).put("time_zone", zone.getId());
  }

  static ObjectNode row(AnalyticsResult.Line row, ZoneId zone) {
    ObjectNode json = Json.object().put("bucket", bucket(row.bucket(), zone));
    row.dimensions().forEach(json.putObject("dimensions")::put);
    json.set("values", numbers(row.values()));
    AnalyticsResult.Earlier previous = row.previous();
    if (previous != null) {
      ObjectNode earlier =
          json.putObject("previous").put("bucket", bucket(previous.bucket(), zone));
      earlier.set("values", numbers(previous.values()));
      earlier.set("change", change(row.values(), previous.values()));
    }
    return json;
  }

  static ObjectNode plan(QueryPlan plan) {
    ObjectNode json = Json.object().put("complete", plan.isComplete());
    ArrayNode steps = json.putArray("steps");
    for (QueryPlan.Step step : plan.steps()) {
      ObjectNode shown = steps.addObject().put("event", step.event());
      step.dimensions().forEach(shown.putArray("dimensions")::add);
      shown.put("source", step.source()).setAll(range(step.range()));
      shown.put("index", step.index());
    }
    plan.suggestions().forEach(json.putArray("suggestions")::add);
    plan.warnings().forEach(json.putArray("warnings")::add);
    plan.notices().forEach(json.putArray("notices")::add);
    return json;
  }

  /** A file has no room for the plan, so its warnings go in a header. */
  static Reply withWarnings(Reply file, QueryPlan plan) {
    return plan.isComplete()
        ? file
        : file.withHeader(
            "X-Stackroll-Warning", Reply.headerText(String.join(" ", plan.warnings())));
  }

  static ObjectNode range(TimeRange range) {
    return Json.object().put("from", range.start().toString()).put("to", range.end().toString());
  }

  /** A whole number has no fraction, and one that is not finite is null. */
  static ObjectNode numbers(Map<String, Double> values) {
    ObjectNode json = Json.object();
    values.forEach(
        (key, value) -> {
          if (!Double.isFinite(value)) {
            json.putNull(key);
          } else if (value == Math.rint(value) && Math.abs(value) <= MAX_WHOLE) {
            json.put(key, value.longValue());
          } else {
            json.put(key, value);
          }
        });
    return json;
  }

  /** Relative to the earlier value, and so null where that is 0. */
  static ObjectNode change(Map<String, Double> values, Map<String, Double> earlier) {
    Map<String, Double> changes = new LinkedHashMap<>();
    earlier.forEach(
        (key, before) ->
            changes.put(key, (values.getOrDefault(key, 0.0) - before) / Math.abs(before)));
    return numbers(changes);
  }

  /** With the zone's offset, so that a day's bucket shows its own date. */
  private static @Nullable String bucket(@Nullable Instant start, ZoneId zone) {
    return start == null ? null : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(start.atZone(zone));
  }
}
