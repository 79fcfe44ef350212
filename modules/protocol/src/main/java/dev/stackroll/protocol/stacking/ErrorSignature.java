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
  private static final List<String> ERROR_CODE_PROPERTIES = List.of("Number", "ErrorCode");

  private final SignatureBuilder parts;
  private final GroupingRules rules;
  private final @Nullable String eventMessage;

  private final List<JsonNode> innermostFirst;

  ErrorSignature(
      SignatureBuilder parts, GroupingRules rules, JsonNode outer, @Nullable String eventMessage) {
    this.parts = parts;
    this.rules = rules;
    this.eventMessage = eventMessage;
    innermostFirst =
        Lists.reverse(TraceTextParser.errorChain(outer, TraceTextParser.Detail.FOR_GROUPING));
  }

  /**
   * The application's own code is blamed first, then a library's, then whatever threw. Nothing is
   * added if the error has no type, no frame and no trace.
   */
  void addParts() {
    if (blameFirstMatching(rules::isApplicationFrame)
        || blameFirstMatching(
            frame -> !RuntimeFrames.contains(frame) && !RuntimeFrames.isGenerated(frame))) {
      return;
    }
    // An inner error that is only a message says less than the error around it.
    innermostFirst.stream()
        .filter(
            error -> error.has("type") || error.has("target_method") || error.has("stack_trace"))
        .findFirst()
        .ifPresent(this::blameTopFrame);
  }

  private boolean blameFirstMatching(Predicate<TraceFrame> suspect) {
    for (JsonNode error : innermostFirst) {
      for (JsonNode each : error.path("stack_trace")) {
        var frame = new TraceFrame(each);
        if (frame.canBeBlamed() && suspect.test(frame)) {
          blame(error, frame);
          return true;
        }
      }
    }
    return false;
  }

  private void blameTopFrame(JsonNode error) {
    JsonNode top =
        error.has("target_method")
            ? error.path("target_method")
            : error.path("stack_trace").path(0);
    parts.add(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
    if (top.isObject()) {
      var frame = new TraceFrame(top);
      parts.add(Stacking.METHOD, frame.stableMethodName());
      // A script's runtime throws much from few frames, and never translates its messages.
      if (!frame.isNamed() || frame.isScript()) {
        parts.addMessage(error.path("message").asText(eventMessage));
      }
    } else if (error.path("stack_trace").isTextual()) {
      String trace = SignatureBuilder.withoutNumbers(error.path("stack_trace").asText());
      parts.add(Stacking.STACK_TRACE, SignatureBuilder.digest(trace));
    }
    addCodes(error);
  }

  private void blame(JsonNode error, TraceFrame frame) {
    parts.add(Stacking.EXCEPTION_TYPE, error.path("type").textValue());
    parts.add(Stacking.METHOD, frame.stableMethodName());
    if (frame.isScript()) {
      parts.add(Stacking.FILE, StableNames.fileName(frame.file()));
      if (StableNames.functionName(frame.name()).isEmpty()) {
        distinguishAnonymousFunction(error, frame);
      }
    }
    addCodes(error);
  }

  private void distinguishAnonymousFunction(JsonNode error, TraceFrame frame) {
    if (frame.sourceLine().isEmpty()) {
      parts.addMessage(
          StableNames.withoutMinifiedNames(
              error.path("message").asText(Strings.nullToEmpty(eventMessage))));
    } else {
      parts.add("Code", frame.sourceLine());
    }
  }

  private void addCodes(JsonNode error) {
    JsonNode extras = error.path("data").path("@ext");
    for (String code : ERROR_CODE_PROPERTIES) {
      for (Map.Entry<String, JsonNode> extra : extras.properties()) {
        if (extra.getKey().replace("_", "").equalsIgnoreCase(code)) {
          parts.add(code, extra.getValue().asText(""));
        }
      }
    }
  }
}
