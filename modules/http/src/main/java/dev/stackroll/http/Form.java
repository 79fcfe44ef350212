package dev.stackroll.http;

import static dev.stackroll.model.Problem.Code.INVALID_BODY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The small JSON object that a management route takes. */
final class Form {
  static final int MAX_BYTES = 64 * 1024;

  /** A name is a label in lists. */
  private static final int MAX_NAME_LENGTH = 200;

  private final JsonNode json;

  private Form(JsonNode json) {
    this.json = json;
  }

  /** Other fields are refused, or a misspelt one would silently take its default. */
  static Form read(byte[] body, List<String> fields) {
    return of(body.length == 0 ? Json.object() : parse(body), fields);
  }

  static Form of(JsonNode json, List<String> fields) {
    String known = String.join(", ", fields);
    if (!json.isObject()) {
      throw new Problem(INVALID_BODY, "The body must be a JSON object with: %s.".formatted(known));
    }
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!fields.contains(field.getKey())) {
        throw Refusal.ofField(
            Text.storable(field.getKey()),
            "The field %s is unknown. Send only: %s."
                .formatted(Text.quoted(field.getKey()), known));
      }
    }
    return new Form(json);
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

  JsonNode json() {
    return json;
  }

  boolean has(String field) {
    return json.hasNonNull(field);
  }

  /** Empty if the field is missing, null or blank. */
  Optional<String> optionalText(String field) {
    if (!has(field)) {
      return Optional.empty();
    }
    if (!json.get(field).isTextual()) {
      throw Refusal.ofField(field, "The field %s must be a string.".formatted(field));
    }
    return Optional.of(Text.storable(json.get(field).asText()).strip())
        .filter(text -> !text.isEmpty());
  }

  Optional<Boolean> optionalFlag(String field) {
    if (has(field) && !json.get(field).isBoolean()) {
      throw Refusal.ofField(field, "The field %s must be true or false.".formatted(field));
    }
    return has(field) ? Optional.of(json.get(field).booleanValue()) : Optional.empty();
  }

  String text(String field, int maxLength) {
    return optionalText(field)
        .filter(text -> text.length() <= maxLength)
        .orElseThrow(
            () ->
                Refusal.ofField(
                    field,
                    "The field %s must hold 1 to %d characters.".formatted(field, maxLength)));
  }

  String name() {
    return text("name", MAX_NAME_LENGTH);
  }

  /** Distinct ids, each sent as a string of digits or as a number. None if the field is missing. */
  List<Long> ids(String field) {
    if (!has(field)) {
      return List.of();
    }
    List<Long> ids = new ArrayList<>();
    for (JsonNode element : json.get(field)) {
      Long id = Longs.tryParse(element.asText());
      if (id != null) {
        ids.add(id);
      }
    }
    if (!json.get(field).isArray() || ids.size() < json.get(field).size()) {
      throw Refusal.ofField(
          field, "The field %s must be a list of ids, such as [\"1\"].".formatted(field));
    }
    return ids.stream().distinct().sorted().toList();
  }
}
