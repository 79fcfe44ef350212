package dev.stackroll.protocol.sentry;

import static dev.stackroll.protocol.sentry.SentryFields.copyIfPresent;
import static dev.stackroll.protocol.sentry.SentryFields.firstText;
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
final class SentryErrorConverter {
  /** On these platforms {@code module} names a class. Elsewhere it repeats the file. */
  private static final Set<String> PLATFORMS_WITH_CLASSES = Set.of("java", "csharp");

  private static final int MAX_CHAINED_ERRORS = 10;

  private final List<JsonNode> outermostFirst;
  private final boolean hasClasses;

  SentryErrorConverter(JsonNode event) {
    outermostFirst = Lists.reverse(SentryFields.objectList(event.path("exception")));
    hasClasses = PLATFORMS_WITH_CLASSES.contains(event.path("platform").asText());
  }

  boolean hasError() {
    return outermostFirst.stream().anyMatch(SentryErrorConverter::isRealError);
  }

  /** A log message may come with a nameless exception that only carries the call stack. */
  private static boolean isRealError(JsonNode sent) {
    return firstText(sent.path("type")) != null
        || (!sent.at("/mechanism/synthetic").asBoolean() && firstText(sent.path("value")) != null);
  }

  boolean isHandled() {
    return outermostFirst.stream().allMatch(each -> each.at("/mechanism/handled").asBoolean(true));
  }

  /** Suppressed exceptions, and all but one member of a group, are only named. */
  ObjectNode convert(JsonNode event) {
    List<JsonNode> chain = new ArrayList<>();
    List<JsonNode> others = new ArrayList<>();
    for (JsonNode each : outermostFirst) {
      boolean extendsChain = chain.isEmpty() || isCauseOf(each, chain.get(chain.size() - 1));
      (extendsChain ? chain : others).add(each);
    }
    // The root cause decides the stack, so it is the middle of a long chain that goes.
    while (chain.size() > MAX_CHAINED_ERRORS) {
      others.add(chain.remove(MAX_CHAINED_ERRORS / 2));
    }
    ObjectNode outer = null;
    for (JsonNode each : Lists.reverse(chain)) {
      outer = convertError(each, event).set("inner", outer);
    }
    for (JsonNode each : others) {
      ArrayNode named =
          requireNonNull(outer).withObjectProperty("data").withArrayProperty("other_errors");
      named.add(typeOf(each) + ": " + each.path("value").asText());
    }
    return requireNonNull(outer);
  }

  private static boolean isCauseOf(JsonNode inner, JsonNode outer) {
    JsonNode parent = inner.at("/mechanism/parent_id");
    JsonNode id = outer.at("/mechanism/exception_id");
    return !inner.at("/mechanism/type").asText().equals("suppressed")
        && (!parent.isNumber() || !id.isNumber() || parent.equals(id));
  }

  private ObjectNode convertError(JsonNode sent, JsonNode event) {
    ObjectNode error =
        Json.object().put("type", typeOf(sent)).put("message", firstText(sent.path("value")));
    JsonNode trace = sent.has("stacktrace") ? sent.path("stacktrace") : event.path("stacktrace");
    return error.set("stack_trace", convertFrames(trace));
  }

  private @Nullable String typeOf(JsonNode sent) {
    String type = firstText(sent.path("type"));
    String module = firstText(sent.path("module"));
    return type == null || module == null || type.contains(".") || !hasClasses
        ? type
        : module + "." + type;
  }

  private ArrayNode convertFrames(JsonNode trace) {
    ArrayNode frames = Json.array();
    for (JsonNode sent : Lists.reverse(SentryFields.objectList(trace.path("frames")))) {
      ObjectNode frame =
          frames
              .addObject()
              .put("name", firstText(sent.path("function")))
              .put("file_name", firstText(sent.path("abs_path"), sent.path("filename")));
      if (hasClasses || sent.path("filename").asText().endsWith(".java")) {
        copyIfPresent(sent, "module", frame, "declaring_type");
      }
      copyIfPresent(sent, "lineno", frame, "line_number");
      copyIfPresent(sent, "colno", frame, "column");
      ObjectNode data = frame.putObject("data");
      copyIfPresent(sent, "in_app", data, "in_app");
      copyIfPresent(sent, "context_line", data, "source_line");
      if (sent.path("in_app").asBoolean()) {
        copyIfPresent(sent, "pre_context", data, "lines_before");
        copyIfPresent(sent, "post_context", data, "lines_after");
        copyIfPresent(sent, "vars", data, "variables");
      }
    }
    return frames;
  }
}
