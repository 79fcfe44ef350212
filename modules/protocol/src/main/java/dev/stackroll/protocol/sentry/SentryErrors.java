package dev.stackroll.protocol.sentry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.stackroll.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns Sentry's exceptions, which list causes and callers first, into an {@code @error}. */
final class SentryErrors {
  /** Their {@code module} is a class. Elsewhere it repeats the file. */
  private static final Set<String> WITH_CLASSES = Set.of("java", "csharp");

  private static final int MAX_CHAIN = 10;

  private final List<JsonNode> all;
  private final boolean hasClasses;

  SentryErrors(JsonNode event) {
    all = Lists.reverse(Loose.values(event.path("exception")));
    hasClasses = WITH_CLASSES.contains(event.path("platform").asText());
  }

  /**
   * False for a message, which may come with a nameless exception that only carries the call stack.
   */
  boolean exist() {
    return all.stream()
        .anyMatch(
            each ->
                Loose.text(each.path("type")) != null
                    || (!each.at("/mechanism/synthetic").asBoolean()
                        && Loose.text(each.path("value")) != null));
  }

  boolean handled() {
    return all.stream().allMatch(each -> each.at("/mechanism/handled").asBoolean(true));
  }

  /** Suppressed exceptions, and all but one member of a group, are only named. */
  ObjectNode convert(JsonNode event) {
    List<JsonNode> chain = new ArrayList<>();
    List<JsonNode> others = new ArrayList<>();
    all.forEach(
        each ->
            (chain.isEmpty() || causes(each, chain.get(chain.size() - 1)) ? chain : others)
                .add(each));
    // The root cause decides the stack, so it is the middle of a long chain that goes.
    while (chain.size() > MAX_CHAIN) {
      others.add(chain.remove(MAX_CHAIN / 2));
    }
    ObjectNode outer = null;
    for (JsonNode each : Lists.reverse(chain)) {
      outer = error(each, event).set("inner", outer);
    }
    ArrayNode named = requireNonNull(outer).withObjectProperty("data").putArray("other_errors");
    others.forEach(each -> named.add(typeOf(each) + ": " + each.path("value").asText()));
    if (named.isEmpty()) {
      outer.remove("data");
    }
    return outer;
  }

  private static boolean causes(JsonNode inner, JsonNode outer) {
    JsonNode parent = inner.at("/mechanism/parent_id");
    JsonNode id = outer.at("/mechanism/exception_id");
    return !inner.at("/mechanism/type").asText().equals("suppressed")
        && (!parent.isNumber() || !id.isNumber() || parent.equals(id));
  }

  private ObjectNode error(JsonNode sent, JsonNode event) {
    ObjectNode error =
        Json.object().put("type", typeOf(sent)).put("message", Loose.text(sent.path("value")));
    JsonNode trace = sent.has("stacktrace") ? sent.path("stacktrace") : event.path("stacktrace");
    return error.set("stack_trace", frames(trace));
  }

  private @Nullable String typeOf(JsonNode sent) {
    String type = Loose.text(sent.path("type"));
    String module = Loose.text(sent.path("module"));
    return type == null || module == null || type.contains(".") || !hasClasses
        ? type
        : module + "." + type;
  }

  private ArrayNode frames(JsonNode trace) {
    ArrayNode frames = Json.array();
    for (JsonNode sent : Lists.reverse(Loose.values(trace.path("frames")))) {
      ObjectNode frame =
          frames
              .addObject()
              .put("name", Loose.text(sent.path("function")))
              .put("file_name", Loose.text(sent.path("abs_path"), sent.path("filename")));
      if (hasClasses || sent.path("filename").asText().endsWith(".java")) {
        Loose.copy(sent, "module", frame, "declaring_type");
      }
      Loose.copy(sent, "lineno", frame, "line_number");
      Loose.copy(sent, "colno", frame, "column");
      ObjectNode data = frame.putObject("data");
      Loose.copy(sent, "in_app", data, "in_app");
      Loose.copy(sent, "context_line", data, "source_line");
      if (sent.path("in_app").asBoolean()) {
        Loose.copy(sent, "pre_context", data, "lines_before");
        Loose.copy(sent, "post_context", data, "lines_after");
        Loose.copy(sent, "vars", data, "variables");
      }
    }
    return frames;
  }
}
