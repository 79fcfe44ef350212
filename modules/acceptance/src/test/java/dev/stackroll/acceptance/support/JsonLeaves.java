package dev.stackroll.acceptance.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;

/** The plain values in a JSON document, by their dotted paths. */
public final class JsonLeaves {
  private JsonLeaves() {}

  /** A list's elements have their index, as in {@code rows[0].total}. */
  public static Map<String, JsonNode> of(JsonNode json) {
    Map<String, JsonNode> leaves = new TreeMap<>();
    collect("", json, leaves);
    return leaves;
  }

  private static void collect(String path, JsonNode json, Map<String, JsonNode> leaves) {
    if (json.isValueNode()) {
      leaves.put(path, json);
    } else if (json.isArray()) {
      for (int i = 0; i < json.size(); i++) {
        collect(path + "[" + i + "]", json.get(i), leaves);
      }
    } else {
      json.forEachEntry(
          (name, value) -> collect(path.isEmpty() ? name : path + "." + name, value, leaves));
    }
  }
}
