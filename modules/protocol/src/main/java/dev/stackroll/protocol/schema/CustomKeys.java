package dev.stackroll.protocol.schema;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Collects what one object holds beside its known fields: the sender's custom keys, and values that
 * were set aside because they had the wrong type.
 */
public final class CustomKeys {
  private final BoundedValueReader values;
  private @Nullable ObjectNode kept;
  private long remainingWeight;
  private boolean notedAsTrimmed;

  CustomKeys(BoundedValueReader values, int limit) {
    this.values = values;
    this.remainingWeight = values.allowance(limit);
  }

  /** If the key is taken, "a" becomes "a1" and "@a" becomes "_@a". */
  public static void putUnderFreeKey(ObjectNode data, String key, JsonNode value) {
    String base = key.startsWith("@") && data.has(key) ? "_" + key : key;
    String free = base;
    for (int suffix = 1; data.has(free); suffix++) {
      free = base + suffix;
    }
    data.set(free, value);
  }

  void keep(String key, JsonParser parser, boolean evenIfEmpty) throws IOException {
    JsonNode value = readIfRoom(key, parser);
    boolean empty = value == null || value.isNull() || (value.isContainerNode() && value.isEmpty());
    if (value != null && (evenIfEmpty || !empty)) {
      kept().set(values.storableKey(key), value);
    }
  }

  /** Keeps a value of the wrong type as {@code _name}. */
  void setAside(SchemaField field, JsonParser parser) throws IOException {
    JsonNode value = readIfRoom(field.name(), parser);
    if (value != null && !(value.isContainerNode() && value.isEmpty())) {
      values.notes().addWrongType(field.name(), field.type().description);
      kept().set("_" + field.name(), value);
    }
  }

  /** Keeps a list's item of the wrong type in the list {@code _name}. */
  void setItemAside(SchemaField field, JsonParser parser) throws IOException {
    JsonNode value = readIfRoom(field.name(), parser);
    if (value != null) {
      values.notes().addWrongType(field.name(), field.type().description);
      String key = "_" + field.name();
      (kept().get(key) instanceof ArrayNode items ? items : kept().putArray(key)).add(value);
    }
  }

  void moveInto(ObjectNode object, ObjectSchema schema) {
    if (kept != null) {
      ObjectNode data = schema.isOpen() ? object : object.withObjectProperty("data");
      kept.forEachEntry((key, value) -> putUnderFreeKey(data, key, value));
    }
  }

  private @Nullable JsonNode readIfRoom(String key, JsonParser parser) throws IOException {
    if (remainingWeight <= 0) {
      if (!notedAsTrimmed) {
        values.notes().addTrimmed("data");
        notedAsTrimmed = true;
      }
      parser.skipChildren();
      return null;
    }
    long before = values.weight();
    // One huge value leaves some room for the keys after it.
    JsonNode value =
        values.readAny(parser, key, Math.max(remainingWeight * 3 / 4, EventSchema.NAME_CHARS));
    remainingWeight -= values.weight() - before + Math.min(key.length(), EventSchema.NAME_CHARS);
    return value;
  }

  private ObjectNode kept() {
    if (kept == null) {
      kept = Json.object();
    }
    return kept;
  }
}
