package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What an object holds beside its known fields: the sender's own keys, and values set aside. */
final class OwnKeys {
  private final ValueReader values;
  private @Nullable ObjectNode kept;
  private long room;
  private boolean full;

  OwnKeys(ValueReader values, int limit) {
    this.values = values;
    this.room = values.allowance(limit);
  }

  /** Adds a value under a free name: on a clash, "a" becomes "a1" and "@a" becomes "_@a". */
  static void putBeside(ObjectNode data, String key, JsonNode value) {
    String base = key.startsWith("@") && data.has(key) ? "_" + key : key;
    String free = base;
    for (int suffix = 1; data.has(free); suffix++) {
      free = base + suffix;
    }
    data.set(free, value);
  }

  void keep(String key, JsonParser parser, boolean evenIfEmpty) throws IOException {
    JsonNode value = read(key, parser);
    boolean empty = value == null || value.isNull() || (value.isContainerNode() && value.isEmpty());
    if (value != null && (evenIfEmpty || !empty)) {
      kept().set(values.key(key), value);
    }
  }

  /** Keeps a value of the wrong type as {@code _name}. */
  void setAside(Field field, JsonParser parser) throws IOException {
    JsonNode value = read(field.name(), parser);
    if (value != null && !(value.isContainerNode() && value.isEmpty())) {
      values.notes().wrongType(field.name(), field.kind().description);
      kept().set("_" + field.name(), value);
    }
  }

  /** Keeps a list's item of the wrong type in the list {@code _name}. */
  void setItemAside(Field field, JsonParser parser) throws IOException {
    JsonNode value = read(field.name(), parser);
    if (value != null) {
      values.notes().wrongType(field.name(), field.kind().description);
      String key = "_" + field.name();
      (kept().get(key) instanceof ArrayNode items ? items : kept().putArray(key)).add(value);
    }
  }

  void moveInto(ObjectNode object, Shape shape) {
    if (kept != null) {
      ObjectNode data = shape.isOpen() ? object : object.withObjectProperty("data");
      kept.forEachEntry((key, value) -> putBeside(data, key, value));
    }
  }

  private @Nullable JsonNode read(String key, JsonParser parser) throws IOException {
    if (room <= 0) {
      if (!full) {
        values.notes().trimmed("data");
        full = true;
      }
      parser.skipChildren();
      return null;
    }
    long before = values.weight();
    // One huge value leaves some room for the keys after it.
    JsonNode value = values.any(parser, key, Math.max(room * 3 / 4, EventSchema.NAME_CHARS));
    room -= values.weight() - before + Math.min(key.length(), EventSchema.NAME_CHARS);
    return value;
  }

  private ObjectNode kept() {
    if (kept == null) {
      kept = Json.object();
    }
    return kept;
  }
}
