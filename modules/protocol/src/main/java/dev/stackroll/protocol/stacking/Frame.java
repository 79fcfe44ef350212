package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;

/** One frame of a stack trace. Missing parts read as empty text. */
record Frame(JsonNode json) {
  boolean isNamed() {
    return json.has("name");
  }

  String name() {
    return json.path("name").asText();
  }

  String file() {
    return json.path("file_name").asText();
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
    if (!isNamed()) {
      return "<null>";
    }
    var method = new StringBuilder(owner());
    method.append(method.isEmpty() ? "" : ".").append(name());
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
