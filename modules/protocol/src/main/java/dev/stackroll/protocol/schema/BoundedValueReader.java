package dev.stackroll.protocol.schema;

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
import dev.stackroll.protocol.secrets.TextScrubber;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one event in bounded memory, and makes them storable.
 *
 * <p>Size is measured as <em>weight</em>: one for each character, and {@link #NODE_WEIGHT} for each
 * value. Each part of an event (its frames, its headers, its custom data) has its own allowance of
 * weight, so a huge part cannot crowd out a later one.
 */
public final class BoundedValueReader {
  /** This makes many tiny values count for about the memory that they take. */
  private static final int NODE_WEIGHT = 16;

  static final int MAX_TEXT_CHARS = 16_000;

  /** Past this, every further part is a small one, which bounds the memory of a whole event. */
  private static final int HEAVY_EVENT_WEIGHT = 4 * EventSchema.LARGE_PART_WEIGHT;

  /** This keeps recursion and stored JSON shallow, however deep bodies are allowed to be. */
  private static final int MAX_DEPTH = 100;

  /** Longer numbers take quadratic time to convert, and nothing could compute with them. */
  private static final int MAX_NUMBER_CHARS = 100;

  private final RepairNotes notes;
  private final int maxPartWeight;
  private long weight;

  public BoundedValueReader() {
    this(new RepairNotes(), EventSchema.LARGE_PART_WEIGHT);
  }

  /** The reader lowers every limit to {@code maxPartWeight}. */
  public BoundedValueReader(RepairNotes notes, int maxPartWeight) {
    this.notes = notes;
    this.maxPartWeight = maxPartWeight;
  }

  public RepairNotes notes() {
    return notes;
  }

  public long weight() {
    return weight;
  }

  void countNode() {
    weight += NODE_WEIGHT;
  }

  /** Returns the weight allowed to a part that starts now. */
  int allowance(int limit) {
    int allowed = Math.min(limit, maxPartWeight);
    return weight < HEAVY_EVENT_WEIGHT ? allowed : Math.min(allowed, EventSchema.SMALL_PART_WEIGHT);
  }

  public String storableText(String sent, String name, int maxChars) {
    String cut = TextScrubber.cutBeforeSecret(sent, Math.min(maxChars, maxPartWeight));
    if (cut.length() < sent.length()) {
      notes.addTrimmed(name);
    }
    String text = Text.storable(cut);
    if (!text.equals(cut)) {
      notes.add("Characters that cannot be stored were replaced with U+FFFD.");
    }
    weight += text.length();
    return text;
  }

  public String storableKey(String sent) {
    return storableText(sent, "a key", EventSchema.NAME_CHARS);
  }

  /** Reads the parser's current value of any type, and trims it to the allowance. */
  public JsonNode readAny(JsonParser parser, String name, long allowance) throws IOException {
    return readAny(parser, name, weight + allowance, 0);
  }

  private JsonNode readAny(JsonParser parser, String name, long ceiling, int depth)
      throws IOException {
    countNode();
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = Json.object();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          if (depth >= MAX_DEPTH || weight >= ceiling) {
            skipRestOfContainer(parser, name, JsonToken.END_OBJECT);
            break;
          }
          object.set(storableKey(key), readAny(parser, name, ceiling, depth + 1));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          if (depth >= MAX_DEPTH || weight >= ceiling) {
            skipRestOfContainer(parser, name, JsonToken.END_ARRAY);
            break;
          }
          array.add(readAny(parser, name, ceiling, depth + 1));
        }
        yield array;
      }
      case VALUE_STRING -> {
        long room = Math.max(ceiling - weight, EventSchema.NAME_CHARS);
        yield TextNode.valueOf(
            storableText(parser.getText(), name, (int) Math.min(room, MAX_TEXT_CHARS)));
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readNumber(parser, name);
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
      default -> NullNode.getInstance();
    };
  }

  void skipRestOfContainer(JsonParser parser, String name, JsonToken end) throws IOException {
    notes.addTrimmed(name);
    do {
      parser.skipChildren();
    } while (parser.nextToken() != end);
  }

  private JsonNode readNumber(JsonParser parser, String name) throws IOException {
    int length = parser.getTextLength();
    if (length <= MAX_NUMBER_CHARS) {
      weight += length;
      if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
        return parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
            ? BigIntegerNode.valueOf(parser.getBigIntegerValue())
            : smallestIntegerNode(parser.getLongValue());
      }
      if (Double.isFinite(parser.getDoubleValue())) {
        return DoubleNode.valueOf(parser.getDoubleValue());
      }
    }
    notes.add("A number in " + Text.quoted(name) + " was too large, so it is kept as text.");
    return TextNode.valueOf(storableText(parser.getText(), name, MAX_NUMBER_CHARS));
  }

  /** Also accepts {@code "12"} and {@code 12.0}. Returns null for anything but a whole number. */
  static @Nullable JsonNode asInteger(JsonParser parser) throws IOException {
    Long exact = Longs.tryParse(parser.getText());
    if (exact != null) {
      return smallestIntegerNode(exact);
    }
    JsonNode number = asNumber(parser);
    return number != null && number.canConvertToExactIntegral() && number.canConvertToLong()
        ? smallestIntegerNode(number.longValue())
        : null;
  }

  /** Also accepts a number in a string. Returns null for anything but a finite number. */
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

  /** Jackson reads stored JSON into the same type of node, so the two compare as equal. */
  private static JsonNode smallestIntegerNode(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }
}
