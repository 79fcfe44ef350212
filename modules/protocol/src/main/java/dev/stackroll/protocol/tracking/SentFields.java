package dev.stackroll.protocol.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one sent object. Every scalar is kept as the text that spells it, and null is the
 * same as missing.
 */
final class SentFields {
  /** This is far more than an event keeps, and few enough to bound its memory. */
  private static final int MAX_NESTED_MEMBERS = 1_024;

  private final Map<String, String> scalars = new HashMap<>();
  private final Map<String, Map<String, String>> objects = new HashMap<>();
  private final Set<String> arrays = new HashSet<>();

  private SentFields() {}

  /**
   * Reads the wanted fields of the parser's current object, and skips the others.
   *
   * @param maxMemberChars the length at which the keys and values of nested objects are cut
   */
  static SentFields read(JsonParser parser, Set<String> wanted, int maxMemberChars)
      throws IOException {
    var fields = new SentFields();
    for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken token = parser.nextToken();
      if (!wanted.contains(name) || token == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (token) {
        case START_OBJECT -> fields.objects.put(name, readMembers(parser, maxMemberChars));
        case START_ARRAY -> fields.arrays.add(name);
        default -> fields.scalars.put(name, parser.getText());
      }
    }
    return fields;
  }

  /** Reads the wanted fields of a body that is one object. The caller has limited its size. */
  static SentFields readSmallBody(byte[] body, Set<String> wanted) {
    try (JsonParser parser = Json.MAPPER.createParser(new String(body, UTF_8))) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        SentFields fields = read(parser, wanted, body.length);
        if (parser.nextToken() == null) {
          return fields;
        }
      }
    } catch (IOException e) {
      throw Problem.invalidBody("The body is not valid JSON. Send one object, uncompressed.", e);
    }
    throw Problem.invalidBody("The body must be one JSON object.");
  }

  /** Text that is not a JSON object gives no members. */
  static Map<String, String> membersOfJsonText(String json) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          ? readMembers(parser, json.length())
          : Map.of();
    } catch (IOException notJson) {
      return Map.of();
    }
  }

  private static Map<String, String> readMembers(JsonParser parser, int maxChars)
      throws IOException {
    Map<String, String> members = new LinkedHashMap<>();
    for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
      JsonToken token = parser.nextToken();
      if (token.isScalarValue()
          && token != JsonToken.VALUE_NULL
          && members.size() < MAX_NESTED_MEMBERS) {
        members.put(Text.truncate(name, maxChars), Text.truncate(parser.getText(), maxChars));
      }
    }
    return members;
  }

  boolean isObject(String name) {
    return objects.containsKey(name);
  }

  boolean isScalar(String name) {
    return scalars.containsKey(name);
  }

  /** Returns the first of these fields that is not blank, without its surrounding spaces. */
  @Nullable String text(String... spellings) {
    for (String name : spellings) {
      if (isObject(name) || arrays.contains(name)) {
        throw Problem.invalidBody("The field %s must be a single value.".formatted(name));
      }
      String text = scalars.getOrDefault(name, "").strip();
      if (!text.isEmpty()) {
        return text;
      }
    }
    return null;
  }

  boolean flag(boolean fallback, String... spellings) {
    String text = text(spellings);
    return text == null
        ? fallback
        : switch (Text.lower(text)) {
          case "true", "1" -> true;
          case "false", "0" -> false;
          default ->
              throw Problem.invalidBody(
                  "The field %s must be true or false.".formatted(spellings[0]));
        };
  }

  /** Returns the scalars of a nested object, in the order in which they were sent. */
  Map<String, String> object(String name) {
    if (isScalar(name) || arrays.contains(name)) {
      throw Problem.invalidBody("The field %s must be an object.".formatted(name));
    }
    return objects.getOrDefault(name, Map.of());
  }
}
