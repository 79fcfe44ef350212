package dev.stackroll.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import dev.stackroll.protocol.secrets.SecretText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one event, makes them storable, and weighs what it keeps: one for each
 * character, and {@link #NODE_WEIGHT} for each value. Each part of an event (its frames, its
 * headers, its own data) has its own allowance, so a huge part cannot crowd out a later one.
 */
final class ValueReader {
  /** Makes many tiny values count for something like the memory that they take. */
  static final int NODE_WEIGHT = 16;

  static final int MAX_TEXT_CHARS = 16_000;

  /** Past this, every further part is a small one, which bounds the memory of a whole event. */
  private static final int HEAVY_EVENT = 4 * EventSchema.LARGE_PART;

  /** Keeps recursion and stored JSON shallow, however deep bodies are allowed to be. */
  private static final int MAX_DEPTH = 100;

  /** Longer numbers take quadratic time to convert, and nothing could compute with them. */
  private static final int MAX_NUMBER_CHARS = 100;

  private final Notes notes;
  private final int maxPart;
  private long weight;

  ValueReader(Notes notes) {
    this(notes, EventSchema.LARGE_PART);
  }

  /** A reader that lowers every limit to {@code maxPart}. */
  ValueReader(Notes notes, int maxPart) {
    this.notes = notes;
    this.maxPart = maxPart;
  }

  Notes notes() {
    return notes;
  }

  long weight() {
    return weight;
  }

  void countNode() {
    weight += NODE_WEIGHT;
  }

  /** The weight allowed to a part that starts now. */
  int allowance(int limit) {
    return Math.min(
        limit, weight < HEAVY_EVENT ? maxPart : Math.min(maxPart, EventSchema.SMALL_PART));
  }

  String text(String sent, String name, int maxChars) {
    String cut = SecretText.cut(sent, Math.min(maxChars, maxPart));
    if (cut.length() < sent.length()) {
      notes.trimmed(name);
    }
    String text = Text.storable(cut);
    if (!text.equals(cut)) {
      notes.add("Characters that cannot be stored were replaced with U+FFFD.");
    }
    weight += text.length();
    return text;
  }

  String key(String sent) {
    return text(sent, "a key", EventSchema.NAME_CHARS);
  }

  /** The parser's current value, whatever it is, or the first {@code allowance} of it. */
  JsonNode any(JsonParser parser, String name, long allowance) throws IOException {
    return any(parser, name, weight + allowance, 0);
  }

  private JsonNode any(JsonParser parser, String name, long ceiling, int depth) throws IOException {
    countNode();
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = Json.object();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          if (depth < MAX_DEPTH && weight < ceiling) {
            object.set(key(key), any(parser, name, ceiling, depth + 1));
          } else {
            leaveOutRest(parser, name, JsonToken.END_OBJECT);
            break;
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          if (depth < MAX_DEPTH && weight < ceiling) {
            array.add(any(parser, name, ceiling, depth + 1));
          } else {
            leaveOutRest(parser, name, JsonToken.END_ARRAY);
            break;
          }
        }
        yield array;
      }
      case VALUE_STRING -> {
        long room = Math.max(ceiling - weight, EventSchema.NAME_CHARS);
        yield TextNode.valueOf(text(parser.getText(), name, (int) Math.min(room, MAX_TEXT_CHARS)));
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser, name);
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
      default -> NullNode.getInstance();
    };
  }

  /** Skips the current value and all that follow it in their container. */
  void leaveOutRest(JsonParser parser, String name, JsonToken end) throws IOException {
    notes.trimmed(name);
    do {
      parser.skipChildren();
    } while (parser.nextToken() != end);
  }

  private JsonNode number(JsonParser parser, String name) throws IOException {
    int length = parser.getTextLength();
    if (length <= MAX_NUMBER_CHARS) {
      weight += length;
      if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
        return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
            ? BigIntegerNode.valueOf(parser.getBigIntegerValue())
            : integer(parser.getLongValue());
      }
      if (Double.isFinite(parser.getDoubleValue())) {
        return DoubleNode.valueOf(parser.getDoubleValue());
      }
    }
    notes.add("A number in " + Text.quoted(name) + " was too large, so it is kept as text.");
    return TextNode.valueOf(text(parser.getText(), name, MAX_NUMBER_CHARS));
  }

  /** The current scalar as a whole number, also from {@code "12"} or {@code 12.0}; else null. */
  static @Nullable JsonNode asInteger(JsonParser parser) throws IOException {
    Long exact = Longs.tryParse(parser.getText());
    if (exact != null) {
      return integer(exact);
    }
    JsonNode number = asNumber(parser);
    boolean whole =
        number != null && number.canConvertToExactIntegral() && number.canConvertToLong();
    return number != null && whole ? integer(number.longValue()) : null;
  }

  /** The current scalar as a finite number, also from text; else null. */
  static @Nullable JsonNode asNumber(JsonParser parser) throws IOException {
    String text = parser.getText().strip();
    Double number = text.length() > MAX_NUMBER_CHARS ? null : Doubles.tryParse(text);
    return number != null && Double.isFinite(number) ? DoubleNode.valueOf(number) : null;
  }

  static @Nullable JsonNode asBoolean(JsonParser parser) throws IOException {
    return switch (Text.lower(parser.getText())) {
      case "true" -> BooleanNode.TRUE;
      case "false" -> BooleanNode.FALSE;
      default -> null;
    };
  }

  /** The node that reading the stored form gives, so that the two are equal. */
  private static JsonNode integer(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }
}
