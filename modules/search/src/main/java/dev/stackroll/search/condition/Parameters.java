package dev.stackroll.search.condition;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.stackroll.model.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The values of one ES|QL statement. They travel beside its text, so none can be read as syntax.
 */
public final class Parameters {
  private final Map<Object, String> names = new LinkedHashMap<>();

  /** Gives the placeholder to write in the statement. */
  public String bind(Object value) {
    return "?" + names.computeIfAbsent(value, unbound -> "p" + names.size());
  }

  public ArrayNode toJson() {
    ArrayNode json = Json.array();
    names.forEach((value, name) -> json.addObject().putPOJO(name, value));
    return json;
  }
}
