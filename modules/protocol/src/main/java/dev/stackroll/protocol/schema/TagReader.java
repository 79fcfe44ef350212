package dev.stackroll.protocol.schema;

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

  /** These change how an event is treated, so they displace others from a full set. */
  private static final Set<String> PRIORITY_TAGS =
      Set.of(Text.lower(Event.CRITICAL_TAG), "internal");

  private final JsonParser parser;
  private final BoundedValueReader values;
  private final Map<String, String> byLowerCase = new LinkedHashMap<>();

  TagReader(JsonParser parser, BoundedValueReader values) {
    this.parser = parser;
    this.values = values;
  }

  ArrayNode read(SchemaField field, CustomKeys custom) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      Splitter.on(',').split(parser.getText()).forEach(tag -> add(tag, null));
    } else if (parser.isExpectedStartObjectToken()) {
      readMap(custom);
    } else {
      readList(field, custom);
    }
    ArrayNode tags = Json.array();
    byLowerCase.values().forEach(tags::add);
    return tags;
  }

  private void readMap(CustomKeys custom) throws IOException {
    for (String name; (name = parser.nextFieldName()) != null; ) {
      if (parser.nextToken().isStructStart()) {
        values.notes().addWrongType("tags", "made of plain values");
        custom.keep("_tags." + name, parser, true);
      } else if (!parser.hasToken(JsonToken.VALUE_NULL)) {
        add(name, parser.getText());
      }
    }
  }

  private void readList(SchemaField field, CustomKeys custom) throws IOException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (parser.currentToken().isStructStart()) {
        custom.setItemAside(field, parser);
      } else if (!parser.hasToken(JsonToken.VALUE_NULL)) {
        add(parser.getText(), null);
      }
    }
  }

  private void add(String sentName, @Nullable String value) {
    String name = sentName.strip();
    if (name.length() > MAX_TAG_CHARS) {
      values.notes().add("A tag of over " + MAX_TAG_CHARS + " characters was left out.");
    } else if (!name.isEmpty()) {
      String tag = values.storableText(name, "tags", MAX_TAG_CHARS);
      if (value != null) {
        tag += ":" + values.storableText(value.strip(), "tags", EventSchema.TAG_VALUE_CHARS);
      }
      add(tag);
    }
  }

  private void add(String tag) {
    String key = Text.lower(tag);
    if (byLowerCase.size() == MAX_TAGS && !byLowerCase.containsKey(key)) {
      values.notes().add("Only " + MAX_TAGS + " tags were kept.");
      if (!PRIORITY_TAGS.contains(key)) {
        return;
      }
      byLowerCase.keySet().stream()
          .filter(each -> !PRIORITY_TAGS.contains(each))
          .reduce((earlier, later) -> later)
          .ifPresent(byLowerCase::remove);
    }
    byLowerCase.putIfAbsent(key, tag);
  }
}
