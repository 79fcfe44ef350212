package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event's error in one form for display, however it was sent. Its causes follow it. */
public record ReadableTrace(List<ChainedError> errors) {
  /**
   * The frame that threw comes first.
   *
   * @param data the error's own further properties
   * @param text the trace as it was sent, if no frame could be read in it
   * @param others the suppressed errors, and the further members of a group
   */
  public record ChainedError(
      @Nullable String type,
      @Nullable String message,
      @Nullable String code,
      ObjectNode data,
      List<ReadableFrame> frames,
      @Nullable String text,
      List<ReadableTrace> others) {}

  /** A frame is {@code inApp} if grouping takes it for the application's own code. */
  public record ReadableFrame(
      @Nullable String function,
      @Nullable String file,
      @Nullable Integer line,
      @Nullable Integer column,
      boolean inApp,
      @Nullable String sourceLine,
      List<String> linesBefore,
      List<String> linesAfter,
      ObjectNode variables) {}

  /** The trace is empty unless the event has an {@code @error} or a {@code @simple_error}. */
  public static ReadableTrace of(Event event, GroupingRules rules) {
    String key = Stacking.errorKey(event.data());
    if (key == null) {
      return new ReadableTrace(List.of());
    }
    return ofChain(event.data().path(key), rules);
  }

  /** An event may name one of its other errors only by a line of text. */
  private static ReadableTrace ofChain(JsonNode outer, GroupingRules rules) {
    if (outer.isTextual()) {
      return new ReadableTrace(
          List.of(
              new ChainedError(
                  null, outer.textValue(), null, Json.object(), List.of(), null, List.of())));
    }
    List<JsonNode> chain = TraceTextParser.errorChain(outer);
    return new ReadableTrace(chain.stream().map(error -> readableError(error, rules)).toList());
  }

  private static ChainedError readableError(JsonNode error, GroupingRules rules) {
    JsonNode trace = error.path("stack_trace");
    var details = ErrorDetails.of(error);
    return new ChainedError(
        error.path("type").textValue(),
        error.path("message").textValue(),
        details.code(),
        details.data(),
        trace.valueStream().map(frame -> readableFrame(new TraceFrame(frame), rules)).toList(),
        trace.textValue(),
        error.at("/data/other_errors").valueStream().map(other -> ofChain(other, rules)).toList());
  }

  private static ReadableFrame readableFrame(TraceFrame frame, GroupingRules rules) {
    JsonNode data = frame.json().path("data");
    String function = frame.owner().isEmpty() ? frame.name() : frame.owner() + "." + frame.name();
    return new ReadableFrame(
        frame.isNamed() ? function : Strings.emptyToNull(frame.address()),
        Strings.emptyToNull(frame.file().isEmpty() ? frame.binary() : frame.file()),
        positiveOrNull(frame.json().path("line_number")),
        positiveOrNull(frame.json().path("column")),
        frame.canBeBlamed() && rules.isApplicationFrame(frame),
        data.path("source_line").textValue(),
        lines(data.path("lines_before")),
        lines(data.path("lines_after")),
        data.path("variables") instanceof ObjectNode variables ? variables : Json.object());
  }

  /** Clients send 0 or less for a place that they do not know. */
  private static @Nullable Integer positiveOrNull(JsonNode node) {
    return node.canConvertToInt() && node.intValue() > 0 ? node.intValue() : null;
  }

  private static List<String> lines(JsonNode lines) {
    return lines.valueStream().map(line -> line.asText("")).toList();
  }
}
