package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.FilterField;
import dev.stackroll.model.bus.StackBreakdown;
import dev.stackroll.model.bus.StackSparklines;
import dev.stackroll.protocol.stacking.Trace;
import java.time.Instant;
import java.util.List;

/** The JSON of what a page shows beside stacks and events. */
final class DetailViews {
  private DetailViews() {}

  static ObjectNode sparklines(StackSparklines lines) {
    ObjectNode json = Json.object().put("interval", lines.interval());
    lines.dates().stream().map(Instant::toString).forEach(json.putArray("dates")::add);
    return json.set("stacks", Json.MAPPER.valueToTree(lines.stacks()));
  }

  static ObjectNode breakdown(StackBreakdown breakdown) {
    ObjectNode json =
        Json.object().put("total", breakdown.total()).put("total_rows", breakdown.totalRows());
    ArrayNode rows = json.putArray("rows");
    for (StackBreakdown.Part part : breakdown.rows()) {
      rows.addObject()
          .put("value", part.value())
          .put("total", part.total())
          .put("filter", part.filter());
    }
    return json;
  }

  static ObjectNode fields(FilterField.Lists lists, List<FilterField> analytics) {
    ObjectNode json = Json.object();
    lists.events().stream().map(DetailViews::field).forEach(json.putArray("events")::add);
    lists.stacks().stream().map(DetailViews::field).forEach(json.putArray("stacks")::add);
    analytics.stream().map(DetailViews::field).forEach(json.putArray("analytics")::add);
    return json;
  }

  private static ObjectNode field(FilterField field) {
    ObjectNode json =
        Json.object().put("name", field.name()).put("kind", Text.lower(field.kind().name()));
    putIfAny(json, "values", field.values());
    return json;
  }

  static ObjectNode trace(Trace trace) {
    ObjectNode json = Json.object();
    ArrayNode errors = json.putArray("errors");
    for (Trace.Thrown thrown : trace.errors()) {
      ObjectNode error =
          errors.addObject().put("type", thrown.type()).put("message", thrown.message());
      thrown.frames().stream().map(DetailViews::frame).forEach(error.putArray("frames")::add);
      error.put("text", thrown.text()).removeNulls();
    }
    return json;
  }

  private static ObjectNode frame(Trace.Step frame) {
    ObjectNode json =
        Json.object()
            .put("function", frame.function())
            .put("file", frame.file())
            .put("line", frame.line())
            .put("column", frame.column())
            .put("in_app", frame.inApp())
            .put("source_line", frame.sourceLine())
            .removeNulls();
    putIfAny(json, "lines_before", frame.linesBefore());
    putIfAny(json, "lines_after", frame.linesAfter());
    return json;
  }

  private static void putIfAny(ObjectNode json, String name, List<String> texts) {
    if (!texts.isEmpty()) {
      texts.forEach(json.putArray(name)::add);
    }
  }
}
