package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One frame of a stack trace. Missing parts read as empty text. */
record TraceFrame(JsonNode json) {
  private static final Pattern SCRIPT_FILE =
      Pattern.compile("^(?:https?|node):(?!.*\\.cs$)|\\.(?:[cm]?[jt]sx?|vue|svelte|py)(?:$|[?#])");
  private static final int MAX_SOURCE_LINE_CHARS = 200;

  boolean isNamed() {
    return json.has("name");
  }

  boolean canBeBlamed() {
    return isNamed() || isScript();
  }

  String name() {
    return json.path("name").asText();
  }

  String file() {
    return json.path("file_name").asText();
  }

  /** In JavaScript and Python, a function's name means little without its file. */
  boolean isScript() {
    return SCRIPT_FILE.matcher(file()).find();
  }

  /** The result is empty if the line is unknown, or is minified code. */
  String sourceLine() {
    String line = json.path("data").path("source_line").asText().strip();
    return line.length() > MAX_SOURCE_LINE_CHARS || line.contains("{snip}") ? "" : line;
  }

  /** Joins the namespace and the type. Java clients put both in the type. */
  String owner() {
    String namespace = json.path("declaring_namespace").asText();
    String type = json.path("declaring_type").asText().replace('+', '.');
    return namespace.isEmpty() || type.isEmpty() ? namespace + type : namespace + "." + type;
  }

  /** Returns {@code Namespace.Type.Name[G1,G2](Type name)}, which no edit nearby can change. */
  String stableMethodName() {
    if (isScript()) {
      String function = StableNames.functionName(name());
      return (function.isEmpty() ? "<anonymous>" : function) + "()";
    }
    if (!isNamed()) {
      return "<null>";
    }
    var method = new StringBuilder(StableNames.withoutCounters(owner()));
    method.append(method.isEmpty() ? "" : ".").append(StableNames.withoutCounters(name()));
    if (json.has("generic_arguments")) {
      Stream<String> types = json.path("generic_arguments").valueStream().map(JsonNode::asText);
      method.append(types.collect(Collectors.joining(",", "[", "]")));
    }
    Stream<String> parameters = json.path("parameters").valueStream().map(TraceFrame::parameter);
    return method.append(parameters.collect(Collectors.joining(", ", "(", ")"))).toString();
  }

  private static String parameter(JsonNode parameter) {
    String type = parameter.path("type").asText("<UnknownType>").replace('+', '.');
    return parameter.has("name") ? type + " " + parameter.path("name").asText() : type;
  }
}
