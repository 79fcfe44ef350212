package dev.stackroll.protocol.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stackroll.model.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object as its {@link ObjectSchema} describes it. In the result, known keys have
 * their stored spelling and type, and are never null, blank or empty.
 */
public record SchemaReader(JsonFactory parsers, JsonParser parser, BoundedValueReader values) {
  private static final JsonNode ABSENT = MissingNode.getInstance();

  /** The parser's current token must be the object's opening brace. */
  public ObjectNode readObject(ObjectSchema schema) throws IOException {
    ObjectNode object = Json.object();
    var custom = new CustomKeys(values, schema.maxCustomWeight());
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonToken token = parser.nextToken();
      SchemaField field = schema.field(key);
      if (field == null) {
        custom.keep(key, parser, schema.isOpen());
      } else if (token != JsonToken.VALUE_NULL && !isBlankText()) {
        JsonNode value = readValue(field, custom);
        if (value == null) {
          custom.setAside(field, parser);
        } else if (value.isValueNode() || !value.isEmpty()) {
          values.countNode();
          object.set(field.name(), value);
        }
      }
    }
    custom.moveInto(object, schema);
    return object;
  }

  private boolean isBlankText() throws IOException {
    return parser.hasToken(JsonToken.VALUE_STRING) && parser.getText().isBlank();
  }

  /** Returns null, with the value still unread, if it has the wrong type. */
  private @Nullable JsonNode readValue(SchemaField field, CustomKeys custom) throws IOException {
    boolean scalar = parser.currentToken().isScalarValue();
    return switch (field.type()) {
      case TEXT -> scalar ? readText(field, field.limit()) : null;
      case INTEGER -> scalar ? BoundedValueReader.asInteger(parser) : null;
      case NUMBER -> scalar ? BoundedValueReader.asNumber(parser) : null;
      case BOOLEAN -> scalar ? BoundedValueReader.asBoolean(parser) : null;
      case OBJECT ->
          parser.isExpectedStartObjectToken()
              ? readObject(requireNonNull(field.objectSchema()))
              : readObjectInText(requireNonNull(field.objectSchema()));
      case OBJECTS, TEXTS -> parser.isExpectedStartArrayToken() ? readList(field, custom) : null;
      case MAP -> parser.isExpectedStartObjectToken() ? readAny(field) : null;
      case ANY -> readAny(field);
      case TAGS -> new TagReader(parser, values).read(field, custom);
      case SERVER_SET -> skip();
      case PAST_CHAIN_END -> {
        values.notes().add("The chain of inner errors was too long, so its end was left out.");
        yield skip();
      }
    };
  }

  private JsonNode readText(SchemaField field, int maxChars) throws IOException {
    return TextNode.valueOf(values.storableText(parser.getText(), field.name(), maxChars));
  }

  private JsonNode readAny(SchemaField field) throws IOException {
    return values.readAny(parser, field.name(), values.allowance(field.limit()));
  }

  private JsonNode skip() throws IOException {
    parser.skipChildren();
    return ABSENT;
  }

  /** Some clients serialize an object themselves, and send the result as a string. */
  private @Nullable JsonNode readObjectInText(ObjectSchema schema) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_STRING) || !parser.getText().strip().startsWith("{")) {
      return null;
    }
    String json = parser.getText();
    try (JsonParser inner = parsers.createParser(json)) {
      inner.nextToken();
      ObjectNode object = new SchemaReader(parsers, inner, values).readObject(schema);
      return inner.nextToken() == null ? object : null;
    } catch (JsonProcessingException notJson) {
      return null;
    }
  }

  private ArrayNode readList(SchemaField field, CustomKeys custom) throws IOException {
    ArrayNode items = Json.array();
    ObjectSchema schema = field.objectSchema();
    long ceiling = values.weight() + values.allowance(field.limit());
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (values.weight() >= ceiling) {
        values.skipRestOfContainer(parser, field.name(), JsonToken.END_ARRAY);
        break;
      }
      if (parser.hasToken(JsonToken.VALUE_NULL)) {
        continue;
      }
      values.countNode();
      if (schema == null && parser.currentToken().isScalarValue()) {
        items.add(readText(field, BoundedValueReader.MAX_TEXT_CHARS));
      } else if (schema != null && parser.isExpectedStartObjectToken()) {
        ObjectNode item = readObject(schema);
        if (!item.isEmpty()) {
          items.add(item);
        }
      } else {
        custom.setItemAside(field, parser);
      }
    }
    return items;
  }
}
