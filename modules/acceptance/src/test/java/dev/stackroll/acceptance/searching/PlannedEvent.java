package dev.stackroll.acceptance.searching;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event to post, and the facts that must then hold of it. */
record PlannedEvent(ObjectNode json, OracleFacts facts) {
  PlannedEvent(OracleFacts stack) {
    this(Json.object(), OracleFacts.ofEventIn(stack));
  }

  /** Puts a value at a path such as {@code data/@user/name}. Null puts nothing. */
  void put(String path, @Nullable Object value) {
    if (value == null) {
      return;
    }
    List<String> steps = Splitter.on('/').splitToList(path);
    ObjectNode parent = json;
    for (String step : steps.subList(0, steps.size() - 1)) {
      parent = parent.withObjectProperty(step);
    }
    parent.set(steps.get(steps.size() - 1), Json.MAPPER.valueToTree(value));
  }

  /** Puts a value that a filter must find under {@code field}. */
  void put(String path, String field, @Nullable Object value) {
    put(path, value);
    facts.add(field, value);
  }

  void tag(String tag) {
    if (facts.texts("tag").stream().noneMatch(tag.replace('\0', '\uFFFD')::equalsIgnoreCase)) {
      json.withArrayProperty("tags").add(tag);
      facts.add("tag", tag);
    }
  }
}
