package dev.stackroll.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.analytics.reports.Goal;
import dev.stackroll.model.Json;
import dev.stackroll.model.Stack;
import dev.stackroll.model.bus.AnalyticsResult;
import dev.stackroll.model.bus.ImpactResult;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of error impact. */
final class ImpactViews {
  static final String WITHOUT_SESSION = "events_without_session";

  private static final String NOTE =
      "This is a correlation. Sessions that meet an error may differ from the others in more than"
          + " the error.";

  /** Where each column of a file lies in a row. */
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "title",
          "status",
          "sessions",
          "visitors",
          "ended_sessions",
          "conversion/verdict",
          "conversion/shortfall",
          "conversion/difference",
          "conversion/interval/low",
          "conversion/interval/high",
          "conversion/met/sessions",
          "conversion/met/rate",
          "conversion/others/sessions",
          "conversion/others/rate");

  private ImpactViews() {}

  static Future<Reply> file(ObjectNode ranking) {
    return Download.table(
        "impact",
        Lists.transform(COLUMNS, path -> path.replace("conversion/", "").replace('/', '_')),
        ranking
            .required("rows")
            .valueStream()
            .map(
                row ->
                    COLUMNS.stream()
                        .map(path -> row.at("/" + path))
                        .<@Nullable Object>map(
                            cell -> cell.isNumber() ? (Object) cell.doubleValue() : cell.asText())
                        .toList())
            .toList());
  }

  /** What both routes say beside their stacks. */
  static ObjectNode about(ImpactResult result, @Nullable Goal goal, AnalyticsResult strays) {
    ObjectNode json = AnalyticsViews.period(result.range(), result.zone());
    json.set(
        "goal",
        goal == null
            ? json.nullNode()
            : Json.object()
                .put("name", goal.name())
                .put("event", goal.event())
                .put("page", goal.page()));
    return json.put("total_sessions", result.sessions())
        .put(WITHOUT_SESSION, requireNonNull(strays.totals().get(WITHOUT_SESSION)).longValue())
        .put("confidence", ImpactResult.CONFIDENCE)
        .put("note", NOTE)
        .set("plan", AnalyticsViews.plan(result.plan()));
  }

  /** A deleted stack has no row, though its events take some seconds to go. */
  static ObjectNode ranking(ImpactResult result, List<Stack> stacks) {
    Map<String, ImpactResult.OfStack> byId =
        Maps.uniqueIndex(result.rows(), ImpactResult.OfStack::stackId);
    ObjectNode json = Json.object().put("total_rows", result.totalRows());
    json.putArray("rows")
        .addAll(
            stacks.stream()
                .map(stack -> row(requireNonNull(byId.get(stack.id())), stack))
                .toList());
    return json;
  }

  static ObjectNode row(ImpactResult.OfStack row, Stack stack) {
    ObjectNode json =
        Json.object()
            .put("id", stack.id())
            .put("title", stack.title())
            .put("status", stack.triage().status().key())
            .put("sessions", row.sessions())
            .put("visitors", row.visitors())
            .put("ended_sessions", row.ended())
            .put("ended_rate", row.ended() / (double) Math.max(1, row.sessions()));
    ArrayNode pages = json.putArray("pages");
    row.pages()
        .forEach(
            page -> pages.addObject().put("page", page.page()).put("sessions", page.sessions()));
    return json.set(
        "conversion", row.conversion() == null ? json.nullNode() : conversion(row.conversion()));
  }

  private static ObjectNode conversion(ImpactResult.Conversion conversion) {
    ObjectNode json =
        Json.object()
            .put("verdict", QueryForm.keyOf(conversion.verdict()))
            .put("shortfall", conversion.shortfall())
            .put("difference", conversion.difference());
    json.putObject("interval").put("low", conversion.low()).put("high", conversion.high());
    json.set("met", side(conversion.met()));
    return json.set("others", side(conversion.others()));
  }

  private static ObjectNode side(ImpactResult.Side side) {
    return Json.object()
        .put("sessions", side.sessions())
        .put("conversions", side.conversions())
        .put("rate", side.rate());
  }
}
