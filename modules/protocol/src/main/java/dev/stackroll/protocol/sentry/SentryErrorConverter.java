package dev.stackroll.protocol.sentry;

import static dev.stackroll.protocol.sentry.SentryFields.copyIfPresent;
import static dev.stackroll.protocol.sentry.SentryFields.firstText;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.browsers.ExternalErrors;
import dev.stackroll.protocol.schema.EventSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns Sentry's exceptions, which list causes first, into an {@code @error}. */
final class SentryErrorConverter {
  /** This bounds the depth of the tree. */
  private static final int MAX_EXCEPTIONS = 100;

  private static final String OTHER_ERRORS = "other_errors";

  private final JsonNode event;
  private final SentryTraces traces;
  private final List<String> notes;
  private final List<JsonNode> outermostFirst;

  /** The converter adds to the notes whatever it has to move or leave out. */
  SentryErrorConverter(JsonNode event, List<String> notes) {
    this.event = event;
    this.traces = new SentryTraces(event);
    this.notes = notes;
    outermostFirst =
        new ArrayList<>(Lists.reverse(SentryFields.objectList(event.path("exception"))));
    int excess = outermostFirst.size() - MAX_EXCEPTIONS;
    if (excess > 0) {
      outermostFirst.subList(MAX_EXCEPTIONS / 2, MAX_EXCEPTIONS / 2 + excess).clear();
      notes.add("The event had too many exceptions, so %d were left out.".formatted(excess));
    }
  }

  /** A log message may come with a call stack, also in a nameless exception that the SDK made. */
  boolean isError(boolean hasMessage) {
    for (JsonNode each : outermostFirst) {
      boolean hasContent = valueOf(each) != null || !SentryTraces.framesOf(each).isEmpty();
      if (typeOf(each) != null || (hasContent && !(hasMessage && isSynthetic(each)))) {
        return true;
      }
    }
    return !hasMessage && !traces.outermostFrames().isEmpty();
  }

  boolean isHandled() {
    return outermostFirst.stream().allMatch(each -> each.at("/mechanism/handled").asBoolean(true));
  }

  ObjectNode convertError() {
    ObjectNode outer =
        outermostFirst.isEmpty()
            ? Json.object().set("stack_trace", callStack())
            : convertTree(SentryException.treeOf(outermostFirst), traces.outermostFrames());
    shortenChain(outer);
    return outer;
  }

  /** Returns the frames of the place that raised the event. There may be none. */
  ArrayNode callStack() {
    return traces.convert(traces.outermostFrames());
  }

  /** The frames of the outermost exception's thread say nothing of where a cause was thrown. */
  private ObjectNode convertChild(SentryException child) {
    JsonNode sent = child.sent();
    boolean sharesThread = sent.path("thread_id").equals(outermostFirst.get(0).path("thread_id"));
    return convertTree(
        child, sharesThread ? SentryTraces.framesOf(sent) : traces.framesOfExceptionOrThread(sent));
  }

  private ObjectNode convertTree(SentryException exception, List<JsonNode> frames) {
    ObjectNode error = convertOne(exception.sent(), frames);
    List<SentryException> members = exception.members();
    List<SentryException> leading = members;
    if (members.isEmpty()) {
      leading = exception.causes().stream().limit(1).toList();
    } else {
      error.withObjectProperty("data").put("is_group", true);
    }
    if (!leading.isEmpty()) {
      List<ObjectNode> sorted = convertInStableOrder(leading);
      error.set("inner", sorted.get(0));
      sorted.stream().skip(1).forEach(other -> addOther(error, other));
    }
    List<SentryException> rest = new ArrayList<>(exception.children());
    leading.forEach(rest::remove);
    rest.forEach(other -> addOther(error, convertChild(other)));
    return error;
  }

  /** Tasks fail in any order, so the order of sending must not choose the one that is blamed. */
  private List<ObjectNode> convertInStableOrder(List<SentryException> exceptions) {
    if (exceptions.size() == 1) {
      return List.of(convertChild(exceptions.get(0)));
    }
    return exceptions.stream()
        .map(this::convertChild)
        .map(error -> Map.entry(sortKey(error), error))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Describes an error's root cause without its line numbers and, mostly, without its values. */
  private static String sortKey(JsonNode error) {
    JsonNode cause = error;
    while (cause.has("inner")) {
      cause = cause.path("inner");
    }
    var key = new StringBuilder(cause.path("type").asText(""));
    for (JsonNode frame : cause.path("stack_trace")) {
      key.append('\n').append(frame.path("name").asText(""));
      key.append('\n').append(frame.at("/data/source_line").asText("").strip());
    }
    return key + "\n" + CharMatcher.inRange('0', '9').removeFrom(cause.path("message").asText(""));
  }

  /** The root cause decides the stack, so it is the middle of a long chain that has to move. */
  private void shortenChain(ObjectNode outer) {
    List<ObjectNode> chain = new ArrayList<>();
    for (JsonNode each = outer; each instanceof ObjectNode error; each = error.path("inner")) {
      chain.add(error);
    }
    int excess = chain.size() - EventSchema.MAX_CHAINED_ERRORS;
    if (excess > 0) {
      int middle = EventSchema.MAX_CHAINED_ERRORS / 2;
      ObjectNode beforeGap = chain.get(middle - 1);
      beforeGap.set("inner", chain.get(middle + excess));
      chain
          .subList(middle, middle + excess)
          .forEach(each -> addOther(beforeGap, each.without("inner")));
      notes.add(
          "The chain of inner errors was too long, so %d from its middle are under \"%s\"."
              .formatted(excess, OTHER_ERRORS));
    }
  }

  private static void addOther(ObjectNode error, ObjectNode other) {
    error.withObjectProperty("data").withArrayProperty(OTHER_ERRORS).add(other);
  }

  private ObjectNode convertOne(JsonNode sent, List<JsonNode> frames) {
    ObjectNode error = Json.object().put("type", typeOf(sent)).put("message", valueOf(sent));
    error.removeNulls().set("stack_trace", traces.convert(frames));
    ObjectNode data = error.putObject("data");
    if (isSynthetic(sent)) {
      data.put("synthetic", true);
    }
    if (ExternalErrors.isSentryWrapper(sent.at("/mechanism/type").asText())) {
      data.put(ExternalErrors.CAUGHT_BY_WRAPPER, true);
    }
    // This holds the signal or the system's error number of a native crash.
    copyIfPresent(sent.path("mechanism"), "meta", data, "meta");
    // This holds an exception's own data in .NET, and the name of the handler in a browser.
    copyIfPresent(sent.path("mechanism"), "data", data, "mechanism_data");
    return error;
  }

  /** Only in Java is the module a package. In .NET, it is an assembly's name with its version. */
  private @Nullable String typeOf(JsonNode sent) {
    String type = firstText(sent.path("type"));
    String module = firstText(sent.path("module"));
    boolean isJava = event.path("platform").asText().equals("java");
    return type != null && module != null && isJava && !type.contains(".")
        ? module + "." + type
        : type;
  }

  private static @Nullable String valueOf(JsonNode sent) {
    JsonNode value = sent.path("value");
    return value.isContainerNode() ? SentryFields.asText(value) : firstText(value);
  }

  private static boolean isSynthetic(JsonNode sent) {
    return sent.at("/mechanism/synthetic").asBoolean();
  }
}
