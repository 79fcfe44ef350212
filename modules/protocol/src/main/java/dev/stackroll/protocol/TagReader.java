package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Splitter;
import dev.stackroll.model.Event;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one event's tags from a list, a map or a text, as a set that ignores case. */
final class TagReader {
  private static final int MAX_TAGS = 50;
  private static final int MAX_TAG_CHARS = 100;
  private static final int MAX_VALUE_CHARS = 200;

  /** These change how an event is treated, so they displace others from a full set. */
  private static final Set<String> SPARED = Set.of(Text.lower(Event.CRITICAL_TAG), "internal");

  private final JsonParser parser;
  private final ValueReader values;
  private final Map<String, String> byLowerCase = new LinkedHashMap<>();

  TagReader(JsonParser parser, ValueReader values) {
    this.parser = parser;
    this.values = values;
  }

  ArrayNode read(Field field, OwnKeys own) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      Splitter.on(',').split(parser.getText()).forEach(tag -> add(tag, null));
    } else {
      boolean map = parser.isExpectedStartObjectToken();
      while (map ? parser.nextFieldName() != null : parser.nextToken() != JsonToken.END_ARRAY) {
        JsonToken token = map ? parser.nextToken() : parser.currentToken();
        if (token.isStructStart()) {
          if (map) {
            values.notes().wrongType("tags", "made of plain values");
            own.keep("_tags." + parser.currentName(), parser, true);
          } else {
            own.setItemAside(field, parser);
          }
        } else if (token != JsonToken.VALUE_NULL) {
          add(map ? parser.currentName() : parser.getText(), map ? parser.getText() : null);
        }
      }
    }
    ArrayNode tags = Json.array();
    byLowerCase.values().forEach(tags::add);
    return tags;
  }

  private void add(String sentName, @Nullable String value) {
    String name = sentName.strip();
    if (name.length() > MAX_TAG_CHARS) {
      values.notes().add("A tag of over " + MAX_TAG_CHARS + " characters was left out.");
    } else if (!name.isEmpty()) {
      String tag = values.text(name, "tags", MAX_TAG_CHARS);
      add(value == null ? tag : tag + ":" + values.text(value.strip(), "tags", MAX_VALUE_CHARS));
    }
  }

  private void add(String tag) {
    String key = Text.lower(tag);
    if (byLowerCase.size() == MAX_TAGS && !byLowerCase.containsKey(key)) {
      values.notes().add("Only " + MAX_TAGS + " tags were kept.");
      if (!SPARED.contains(key)) {
        return;
      }
      byLowerCase.keySet().stream()
          .filter(each -> !SPARED.contains(each))
          .reduce((earlier, later) -> later)
          .ifPresent(byLowerCase::remove);
    }
    byLowerCase.putIfAbsent(key, tag);
  }
}
