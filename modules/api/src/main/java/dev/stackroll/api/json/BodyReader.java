package dev.stackroll.api.json;

import static dev.stackroll.model.Problem.Code.INVALID_BODY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Primitives;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the small JSON body of a request into a record. It checks each field against its component
 * before Jackson binds it, because Jackson would coerce a wrong type and could not say what to
 * send.
 */
public final class BodyReader {
  public static final int MAX_BYTES = 64 * 1024;

  /** A name is a label in lists. */
  public static final int MAX_NAME_LENGTH = 200;

  private BodyReader() {}

  public static <T> T read(byte[] body, Class<T> type) {
    return read(parse(body, fieldNames(type)), type);
  }

  /** Passes over any fields that the record does not have. */
  public static <T> T read(JsonNode json, Class<T> type) {
    return ApiJson.bind(checkedFields(json, type), type);
  }

  /** Refuses all other fields, since a misspelt one would silently take its default. */
  public static JsonNode parse(byte[] body, List<String> fields) {
    JsonNode json = body.length == 0 ? Json.object() : parse(body);
    if (!json.isObject()) {
      throw new Problem(
          INVALID_BODY,
          "The body must be a JSON object with: %s.".formatted(String.join(", ", fields)));
    }
    return refuseOthers(json, fields);
  }

  public static List<String> fieldNames(Class<?> type) {
    return Lists.transform(RecordField.ofRequest(type), RecordField::name);
  }

  private static JsonNode parse(byte[] body) {
    try {
      return Json.MAPPER
          .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(new String(body, UTF_8));
    } catch (JsonProcessingException e) {
      JsonLocation where = e.getLocation();
      int position = where == null ? 0 : (int) Math.max(0, where.getCharOffset());
      throw Problem.at(INVALID_BODY, position, "The body is not valid JSON");
    }
  }

  private static JsonNode refuseOthers(JsonNode json, List<String> fields) {
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!fields.contains(field.getKey())) {
        throw Refusal.ofField(
            Text.storable(field.getKey()),
            "The field %s is unknown. Send only: %s."
                .formatted(Text.quoted(field.getKey()), String.join(", ", fields)));
      }
    }
    return json;
  }

  private static ObjectNode checkedFields(JsonNode json, Class<?> type) {
    ObjectNode checked = Json.object();
    for (RecordField field : RecordField.ofRequest(type)) {
      String name = field.name();
      RecordField rules = RecordField.bareValueOf(field.type().getRawClass()).orElse(field);
      JsonNode sent = json.path(name);
      if (!isLeftOut(rules, sent)) {
        checked.set(
            name, checkedValue(rules, sent).orElseThrow(() -> refusal(rules, name, rules.type())));
      } else if (!field.isNullable()) {
        if (!field.isOptional() && !field.property().oneOrMany()) {
          throw refusal(rules, name, rules.type());
        }
        checked.set(name, field.whenLeftOut());
      }
    }
    return checked;
  }

  private static boolean isLeftOut(RecordField field, JsonNode sent) {
    Property property = field.property();
    boolean blankIsNone =
        field.type().isEnumType()
            ? !property.exact()
            : field.type().hasRawClass(String.class) && property.min() == Property.UNBOUNDED;
    return sent.isMissingNode()
        || sent.isNull()
        || (blankIsNone && sent.isTextual() && Text.storable(sent.asText()).isBlank());
  }

  /** This method and those that it calls give an empty result if the value is not allowed. */
  private static Optional<? extends JsonNode> checkedValue(RecordField field, JsonNode sent) {
    if (field.type().isMapLikeType()) {
      return checkedMap(field, sent);
    }
    if (field.type().isContainerType()) {
      boolean isOne = field.property().oneOrMany() && !sent.isArray();
      return checkedList(field, isOne ? Json.array().add(sent) : sent);
    }
    return checkedElement(field, field.type(), sent);
  }

  private static Optional<ArrayNode> checkedList(RecordField field, JsonNode sent) {
    ArrayNode checked = Json.array();
    for (JsonNode element : sent) {
      checkedElement(field, field.type().getContentType(), element).ifPresent(checked::add);
    }
    return Optional.of(checked).filter(all -> sent.isArray() && all.size() == sent.size());
  }

  /** The keys of a map in a request are the constants of an enum, and its values may be null. */
  private static Optional<ObjectNode> checkedMap(RecordField field, JsonNode sent) {
    List<String> keys = ApiJson.keys(field.type().getKeyType().getRawClass());
    if (!sent.isObject() || !sent.propertyStream().allMatch(each -> keys.contains(each.getKey()))) {
      return Optional.empty();
    }
    JavaType valueType = field.type().getContentType();
    ObjectNode checked = Json.object();
    sent.forEachEntry(
        (key, value) -> {
          if (!value.isNull() && checkedElement(field, valueType, value).isEmpty()) {
            throw refusal(field, field.name() + "." + key, valueType);
          }
          checked.set(key.toUpperCase(Locale.ROOT), value);
        });
    return Optional.of(checked);
  }

  private static Optional<JsonNode> checkedElement(
      RecordField field, JavaType type, JsonNode sent) {
    Class<?> raw = Primitives.wrap(type.getRawClass());
    if (field.has(NumericId.class)) {
      return Optional.ofNullable(Longs.tryParse(sent.asText())).map(LongNode::valueOf);
    }
    if (raw.isRecord()) {
      return checkedRecord(raw, sent);
    }
    if (raw == String.class || raw.isEnum()) {
      return Optional.ofNullable(sent.textValue())
          .flatMap(text -> checkedText(field, raw, Text.storable(text)))
          .map(TextNode::valueOf);
    }
    return Optional.of(sent).filter(value -> allowsNumberOrFlag(field, raw, value));
  }

  private static Optional<JsonNode> checkedRecord(Class<?> type, JsonNode sent) {
    Schema schema = type.getAnnotation(Schema.class);
    if (sent.isTextual() && schema != null && !schema.orText().isEmpty()) {
      return Optional.of(TextNode.valueOf(Text.storable(sent.asText())));
    }
    return sent.isObject()
        ? Optional.of(checkedFields(refuseOthers(sent, fieldNames(type)), type))
        : Optional.empty();
  }

  private static Optional<String> checkedText(RecordField field, Class<?> type, String sent) {
    Property property = field.property();
    String text = property.exact() || property.password() ? sent : sent.strip();
    if (type.isEnum()) {
      return Optional.of(property.anyCase() ? Text.lower(text) : text)
          .filter(ApiJson.keys(type)::contains)
          .map(key -> key.toUpperCase(Locale.ROOT));
    }
    int length = property.password() ? text.codePointCount(0, text.length()) : text.length();
    return field.allows(length) ? Optional.of(text) : Optional.empty();
  }

  private static boolean allowsNumberOrFlag(RecordField field, Class<?> type, JsonNode sent) {
    int min = field.property().min();
    if (type == Integer.class) {
      return sent.isInt() && field.allows(sent.intValue());
    }
    if (type == Long.class) {
      return sent.canConvertToExactIntegral() && sent.canConvertToLong() && sent.longValue() >= min;
    }
    return type == Boolean.class ? sent.isBoolean() : sent.isNumber() && sent.doubleValue() > min;
  }

  private static Refusal refusal(RecordField field, String name, JavaType expected) {
    return Refusal.ofField(
        name, "The field %s must be %s.".formatted(name, field.expectation(expected)));
  }
}
