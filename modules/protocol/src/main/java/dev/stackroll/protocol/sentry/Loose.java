package dev.stackroll.protocol.sentry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.Json;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields that Sentry's SDKs spell in several ways. */
final class Loose {
  private Loose() {}

  /** The first of these that is a value and not blank. */
  static @Nullable String text(JsonNode... candidates) {
    return Arrays.stream(candidates)
        .filter(JsonNode::isValueNode)
        .map(node -> node.asText(""))
        .filter(text -> !text.isBlank())
        .findFirst()
        .orElse(null);
  }

  /** The objects of a list, which may stand under {@code values}. */
  static List<JsonNode> values(JsonNode sent) {
    return (sent.isArray() ? sent : sent.path("values"))
        .valueStream()
        .filter(JsonNode::isObject)
        .toList();
  }

  /** From a map, or from a list of pairs. */
  static ObjectNode map(JsonNode sent) {
    if (sent instanceof ObjectNode map) {
      return map;
    }
    ObjectNode map = Json.object();
    sent.valueStream()
        .filter(pair -> pair.isArray() && pair.size() == 2)
        .forEach(pair -> map.set(pair.get(0).asText(), pair.get(1)));
    return map;
  }

  /** The same, or from text such as {@code a=1&b=2}. */
  static ObjectNode map(JsonNode sent, char separator) {
    ObjectNode map = map(sent);
    for (String pair :
        Splitter.on(separator)
            .trimResults()
            .omitEmptyStrings()
            .split(sent.isTextual() ? sent.asText() : "")) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      map.put(parts.get(0), parts.size() > 1 ? parts.get(1) : "");
    }
    return map;
  }

  /** Copies a field under another name, if it is there. */
  static void copy(JsonNode from, String field, ObjectNode to, String name) {
    if (from.hasNonNull(field)) {
      to.set(name, from.get(field));
    }
  }
}
