package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One frame of a stack trace. Missing parts read as empty text. */
record Frame(JsonNode json) {
  private static final Pattern SCRIPT_FILE =
      Pattern.compile("^(?:https?|node):(?!.*\\.cs$)|\\.(?:[cm]?[jt]sx?|vue|svelte|py)(?:$|[?#])");
  private static final int MAX_SOURCE_LINE_CHARS = 200;

  boolean isNamed() {
    return json.has("name");
  }

  /** Whether it says enough to be blamed. */
  boolean isKnown() {
    return isNamed() || isScript();
  }

  String name() {
    return json.path("name").asText();
  }

  String file() {
    return json.path("file_name").asText();
  }

  /** Whether it is JavaScript or Python, where a function's name means little without its file. */
  boolean isScript() {
    return SCRIPT_FILE.matcher(file()).find();
  }

  /** Empty if it is unknown, or is a line of minified code. */
  String sourceLine() {
    String line = json.path("data").path("source_line").asText().strip();
    return line.length() > MAX_SOURCE_LINE_CHARS || line.contains("{snip}") ? "" : line;
  }

  /** The namespace and type. Java clients put both in the type. */
  String owner() {
    String namespace = json.path("declaring_namespace").asText();
    String type = json.path("declaring_type").asText().replace('+', '.');
    return namespace.isEmpty() || type.isEmpty() ? namespace + type : namespace + "." + type;
  }

  /**
   * {@code Namespace.Type.Name[G1,G2](Type name, Type name)}: nothing that an edit nearby moves.
   */
  String method() {
    if (isScript()) {
      String function = StableNames.function(name());
      return (function.isEmpty() ? "<anonymous>" : function) + "()";
    }
    if (!isNamed()) {
      return "<null>";
    }
    var method = new StringBuilder(StableNames.compiled(owner()));
    method.append(method.isEmpty() ? "" : ".").append(StableNames.compiled(name()));
    if (json.has("generic_arguments")) {
      method.append(
          json.path("generic_arguments")
              .valueStream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(",", "[", "]")));
    }
    return method
        .append(
            json.path("parameters")
                .valueStream()
                .map(Frame::parameter)
                .collect(Collectors.joining(", ", "(", ")")))
        .toString();
  }

  private static String parameter(JsonNode parameter) {
    String type = parameter.path("type").asText("<UnknownType>").replace('+', '.');
    return parameter.has("name") ? type + " " + parameter.path("name").asText() : type;
  }
}
