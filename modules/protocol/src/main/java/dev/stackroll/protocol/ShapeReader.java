package dev.stackroll.protocol;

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
 * Reads an object along its {@link Shape}. In the result, known keys have their stored spelling and
 * type, and are never null, blank or empty.
 */
final class ShapeReader {
  private static final JsonNode ABSENT = MissingNode.getInstance();

  private final JsonFactory parsers;
  private final JsonParser parser;
  private final ValueReader values;

  ShapeReader(JsonFactory parsers, JsonParser parser, ValueReader values) {
    this.parsers = parsers;
    this.parser = parser;
    this.values = values;
  }

  /** Reads from the object's opening brace, which is the current token, to its closing one. */
  ObjectNode object(Shape shape) throws IOException {
    ObjectNode object = Json.object();
    var own = new OwnKeys(values, shape.ownWeight());
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonToken token = parser.nextToken();
      Field field = shape.field(key);
      if (field == null) {
        own.keep(key, parser, shape.isOpen());
      } else if (token != JsonToken.VALUE_NULL && !isBlankText()) {
        JsonNode value = value(field, own);
        if (value == null) {
          own.setAside(field, parser);
        } else if (value.isValueNode() || !value.isEmpty()) {
          values.countNode();
          object.set(field.name(), value);
        }
      }
    }
    own.moveInto(object, shape);
    return object;
  }

  private boolean isBlankText() throws IOException {
    return parser.hasToken(JsonToken.VALUE_STRING) && parser.getText().isBlank();
  }

  /** Returns null, with the value still unread, if it has the wrong type. */
  private @Nullable JsonNode value(Field field, OwnKeys own) throws IOException {
    boolean scalar = parser.currentToken().isScalarValue();
    return switch (field.kind()) {
      case TEXT -> scalar ? text(field, field.limit()) : null;
      case INTEGER -> scalar ? ValueReader.asInteger(parser) : null;
      case NUMBER -> scalar ? ValueReader.asNumber(parser) : null;
      case BOOLEAN -> scalar ? ValueReader.asBoolean(parser) : null;
      case OBJECT ->
          parser.isExpectedStartObjectToken()
              ? object(requireNonNull(field.shape()))
              : objectInText(requireNonNull(field.shape()));
      case OBJECTS, TEXTS -> parser.isExpectedStartArrayToken() ? list(field, own) : null;
      case MAP -> parser.isExpectedStartObjectToken() ? any(field) : null;
      case ANY -> any(field);
      case TAGS -> new TagReader(parser, values).read(field, own);
      case SERVER_SET -> skip();
      case PAST_CHAIN_END -> {
        values.notes().add("The chain of inner errors was too long, so its end was left out.");
        yield skip();
      }
    };
  }

  private JsonNode text(Field field, int maxChars) throws IOException {
    return TextNode.valueOf(values.text(parser.getText(), field.name(), maxChars));
  }

  private JsonNode any(Field field) throws IOException {
    return values.any(parser, field.name(), values.allowance(field.limit()));
  }

  private JsonNode skip() throws IOException {
    parser.skipChildren();
    return ABSENT;
  }

  /** Some clients serialize an object themselves, and send the result as a string. */
  private @Nullable JsonNode objectInText(Shape shape) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_STRING) || !parser.getText().strip().startsWith("{")) {
      return null;
    }
    String json = parser.getText();
    try (JsonParser inner = parsers.createParser(json)) {
      inner.nextToken();
      ObjectNode object = new ShapeReader(parsers, inner, values).object(shape);
      return inner.nextToken() == null ? object : null;
    } catch (JsonProcessingException notJson) {
      return null;
    }
  }

  private ArrayNode list(Field field, OwnKeys own) throws IOException {
    ArrayNode items = Json.array();
    Shape shape = field.shape();
    long ceiling = values.weight() + values.allowance(field.limit());
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (values.weight() >= ceiling) {
        values.leaveOutRest(parser, field.name(), JsonToken.END_ARRAY);
        break;
      }
      if (parser.hasToken(JsonToken.VALUE_NULL)) {
        continue;
      }
      values.countNode();
      if (shape == null && parser.currentToken().isScalarValue()) {
        items.add(text(field, ValueReader.MAX_TEXT_CHARS));
      } else if (shape != null && parser.isExpectedStartObjectToken()) {
        ObjectNode item = object(shape);
        if (!item.isEmpty()) {
          items.add(item);
        }
      } else {
        own.setItemAside(field, parser);
      }
    }
    return items;
  }
}
