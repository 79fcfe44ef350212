package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the error and the frame to blame in an {@code @error} or {@code @simple_error}. */
final class ErrorSignature {
  /** Database and system errors share one type, and differ in these extra properties. */
  private static final List<String> CODES = List.of("Number", "ErrorCode");

  private final Parts parts;
  private final GroupingRules rules;
  private final @Nullable String message;

  /** The innermost first. */
  private final List<JsonNode> chain;

  ErrorSignature(Parts parts, GroupingRules rules, JsonNode outer, @Nullable String message) {
    this.parts = parts;
    this.rules = rules;
    this.message = message;
    chain = Lists.reverse(TraceText.chain(outer, TraceText.Detail.FOR_GROUPING));
  }

  /** Adds nothing if the error has no type, no frame and no trace. */
  void add() {
    if (blameFirst(rules::owns)
        || blameFirst(
            frame -> !RuntimeFrames.contains(frame) && !RuntimeFrames.isGenerated(frame))) {
      return;
    }
    // An inner error that is only a message says less than the error around it.
    chain.stream()
        .filter(
            error -> error.has("type") || error.has("target_method") || error.has("stack_trace"))
        .findFirst()
        .ifPresent(this::blameTop);
  }

  private boolean blameFirst(Predicate<Frame> suspect) {
    for (JsonNode error : chain) {
      for (JsonNode each : error.path("stack_trace")) {
        var frame = new Frame(each);
        if (frame.isKnown() && suspect.test(frame)) {
          blame(error, frame);
          return true;
        }
      }
    }
    return false;
  }

  private void blameTop(JsonNode error) {
    JsonNode top =
        error.has("target_method")
            ? error.path("target_method")
            : error.path("stack_trace").path(0);
    parts.add(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
    if (top.isObject()) {
      var frame = new Frame(top);
      parts.add(Stacking.METHOD, frame.method());
      // A script's runtime throws much from few frames, and never translates its messages.
      if (!frame.isNamed() || frame.isScript()) {
        parts.addMessage(error.path("message").asText(message));
      }
    } else if (error.path("stack_trace").isTextual()) {
      parts.addDigest(
          Stacking.STACK_TRACE, Parts.withoutNumbers(error.path("stack_trace").asText()));
    }
    addCodes(error);
  }

  private void blame(JsonNode error, Frame frame) {
    parts.add(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
    parts.add(Stacking.METHOD, frame.method());
    if (frame.isScript()) {
      parts.add(Stacking.FILE, StableNames.file(frame.file()));
      if (StableNames.function(frame.name()).isEmpty()) {
        tellFromOtherAnonymous(error, frame);
      }
    }
    addCodes(error);
  }

  private void tellFromOtherAnonymous(JsonNode error, Frame frame) {
    if (frame.sourceLine().isEmpty()) {
      parts.addMessage(
          StableNames.message(error.path("message").asText(Strings.nullToEmpty(message))));
    } else {
      parts.add("Code", frame.sourceLine());
    }
  }

  private void addCodes(JsonNode error) {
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
