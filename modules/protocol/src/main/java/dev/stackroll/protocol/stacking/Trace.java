package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event's error as a reader wants it, however it was sent.
 *
 * @param errors the outermost first, and then each cause
 */
public record Trace(List<Thrown> errors) {
  /**
   * One error of the chain.
   *
   * @param frames the throwing one first
   * @param text a trace in which no frame could be read
   */
  public record Thrown(
      @Nullable String type, @Nullable String message, List<Step> frames, @Nullable String text) {}

  /**
   * One frame.
   *
   * @param inApp whether grouping takes it for the application's code
   */
  public record Step(
      @Nullable String function,
      @Nullable String file,
      @Nullable Integer line,
      @Nullable Integer column,
      boolean inApp,
      @Nullable String sourceLine,
      List<String> linesBefore,
      List<String> linesAfter) {}

  /** Empty unless the event has an {@code @error} or a {@code @simple_error}. */
  public static Trace of(Event event, GroupingRules rules) {
    String key = Stacking.errorKey(event.data());
    return new Trace(
        key == null
            ? List.of()
            : TraceText.chain(event.data().path(key), TraceText.Detail.FOR_READING).stream()
                .map(error -> thrown(error, rules))
                .toList());
  }

  private static Thrown thrown(JsonNode error, GroupingRules rules) {
    JsonNode trace = error.path("stack_trace");
    return new Thrown(
        error.path("type").textValue(),
        error.path("message").textValue(),
        trace.valueStream().map(frame -> step(new Frame(frame), rules)).toList(),
        trace.textValue());
  }

  private static Step step(Frame frame, GroupingRules rules) {
    JsonNode place =
        frame.json().has(TraceText.PLACE_KEY)
            ? frame.json().get(TraceText.PLACE_KEY)
            : frame.json();
    JsonNode data = frame.json().path("data");
    String function = frame.owner().isEmpty() ? frame.name() : frame.owner() + "." + frame.name();
    return new Step(
        frame.isNamed() ? function : null,
        place.path("file_name").textValue(),
        number(place.path("line_number")),
        number(place.path("column")),
        frame.isKnown() && rules.owns(frame),
        data.path("source_line").textValue(),
        lines(data.path("lines_before")),
        lines(data.path("lines_after")));
  }

  /** Clients send 0 or less for a place that they do not know. */
  private static @Nullable Integer number(JsonNode node) {
    return node.canConvertToInt() && node.intValue() > 0 ? node.intValue() : null;
  }

  private static List<String> lines(JsonNode lines) {
    return lines.valueStream().map(line -> line.asText("")).toList();
  }
}
