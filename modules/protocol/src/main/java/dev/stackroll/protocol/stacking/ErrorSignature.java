package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the error and the frame to blame in an {@code @error} or {@code @simple_error}. */
final class ErrorSignature {
  /** Database and system errors share one type, and differ in these extra properties. */
  private static final List<String> CODES = List.of("Number", "ErrorCode");

  private ErrorSignature() {}

  /** Adds nothing if the error has no type, no frame and no trace. */
  static void addTo(Parts parts, JsonNode outer, @Nullable String message) {
    if (outer.path("stack_trace").isTextual()) {
      parts.add(Stacking.EXCEPTION_TYPE, outer.path("type").textValue());
      parts.addDigest(Stacking.STACK_TRACE, outer.path("stack_trace").textValue());
      return;
    }
    List<JsonNode> chain = new ArrayList<>();
    for (JsonNode error = outer; error.isObject(); error = error.path("inner")) {
      chain.add(error);
    }
    for (JsonNode error : Lists.reverse(chain)) {
      for (JsonNode each : error.path("stack_trace")) {
        var frame = new Frame(each);
        if (frame.isNamed() && !RuntimeFrames.contains(frame)) {
          blame(parts, error, frame);
          return;
        }
      }
    }
    // An inner error that is only a message says less than the error around it.
    for (JsonNode error : Lists.reverse(chain)) {
      if (error.has("type") || error.has("target_method") || error.has("stack_trace")) {
        blameWithoutOwnFrame(parts, error, message);
        return;
      }
    }
  }

  private static void blameWithoutOwnFrame(Parts parts, JsonNode error, @Nullable String message) {
    JsonNode top =
        error.has("target_method")
            ? error.path("target_method")
            : error.path("stack_trace").path(0);
    Frame frame = top.isObject() ? new Frame(top) : null;
    blame(parts, error, frame);
    if (frame == null) {
      // An @error whose trace was sent as text has had it set aside.
      String setAside = error.path("data").path("_stack_trace").textValue();
      parts.addDigest(
          Stacking.STACK_TRACE,
          error.path("stack_trace").isTextual() ? error.path("stack_trace").textValue() : setAside);
    } else if (!frame.isNamed()) {
      // All anonymous functions look alike.
      parts.addMessage(error.path("message").asText(message));
    }
  }

  private static void blame(Parts parts, JsonNode error, @Nullable Frame frame) {
    parts.add(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
    parts.add(Stacking.METHOD, frame == null ? null : frame.method());
    JsonNode extras = error.path("data").path("@ext");
    for (String code : CODES) {
      for (Map.Entry<String, JsonNode> extra : extras.properties()) {
        if (extra.getKey().replace("_", "").equalsIgnoreCase(code)) {
          parts.add(code, extra.getValue().asText(""));
        }
      }
    }
  }
}
