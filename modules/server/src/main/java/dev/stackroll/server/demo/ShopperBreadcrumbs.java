package dev.stackroll.server.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.math.BigDecimal;
import java.time.Instant;

/** Records what a visitor has done so far, as Sentry's browser SDK does. */
final class ShopperBreadcrumbs {
  private final ArrayNode trail = Json.array();

  void navigation(Instant time, String from, String to) {
    add(time, "navigation").putObject("data").put("from", from).put("to", to);
    request(time.plusMillis(120), "GET", "/api/pages" + to);
  }

  void click(Instant time, String element) {
    add(time, "ui.click").put("message", element);
  }

  void request(Instant time, String method, String url) {
    add(time, "fetch")
        .put("type", "http")
        .putObject("data")
        .put("method", method)
        .put("url", url)
        .put("status_code", 200);
  }

  ArrayNode toJson() {
    return trail.deepCopy();
  }

  private ObjectNode add(Instant time, String category) {
    return trail
        .addObject()
        .put("timestamp", BigDecimal.valueOf(time.toEpochMilli(), 3))
        .put("category", category);
  }
}
