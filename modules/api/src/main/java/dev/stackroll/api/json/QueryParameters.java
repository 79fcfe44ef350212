package dev.stackroll.api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Json;
import dev.stackroll.model.Text;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The query parameters of a request. Names match in any letter case, and a blank value counts as
 * none. Text is made storable as an event's is, so that the two compare.
 */
public record QueryParameters(Map<String, List<String>> values) {
  /** Takes the fields of a JSON object for parameters, as the event bus sends them. */
  public static QueryParameters ofJson(JsonNode json) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    json.forEachEntry(
        (name, value) -> {
          if (value.isTextual() || value.isNumber()) {
            values.put(name, List.of(value.asText()));
          } else if (!value.isNull()) {
            throw Refusal.ofField(
                name, "The field %s must be a string or a number.".formatted(name));
          }
        });
    return new QueryParameters(values);
  }

  /** Reads a record that is marked {@link InQuery}. */
  public <T> T read(Class<T> type) {
    return ApiJson.bind(checkedFields(type), type);
  }

  public Optional<String> find(String... spellings) {
    List<String> given = findAll(spellings);
    if (given.size() > 1) {
      throw Refusal.invalidRequest(
          "The parameter %s is given more than once. Send one value.".formatted(spellings[0]));
    }
    return given.isEmpty() ? Optional.empty() : Optional.of(Text.storable(given.get(0)));
  }

  private List<String> findAll(String... spellings) {
    Set<String> given = new LinkedHashSet<>();
    for (Map.Entry<String, List<String>> parameter : values.entrySet()) {
      for (String spelling : spellings) {
        if (spelling.equalsIgnoreCase(parameter.getKey())) {
          parameter.getValue().stream().filter(value -> !value.isBlank()).forEach(given::add);
        }
      }
    }
    return List.copyOf(given);
  }

  private ObjectNode checkedFields(Class<?> type) {
    ObjectNode checked = Json.object();
    for (RecordField field : RecordField.of(type)) {
      String other = field.property().alsoSpelt();
      String[] spellings = {field.name(), other.isEmpty() ? field.name() : other};
      if (field.isEmbedded()) {
        checked.set(field.name(), checkedFields(field.type().getRawClass()));
      } else if (field.component().getType() == List.class) {
        findAll(spellings).stream()
            .map(Text::storable)
            .forEach(checked.putArray(field.name())::add);
      } else {
        Optional<String> sent = find(spellings);
        if (sent.isPresent() || !field.isNullable()) {
          checked.put(field.name(), checkedValue(field, sent.orElse(field.property().byDefault())));
        }
      }
    }
    return checked;
  }

  private static String checkedValue(RecordField field, String sent) {
    Class<?> type = field.component().getType();
    if (type == String.class) {
      return sent;
    }
    Optional<String> checked =
        type.isEnum()
            ? Optional.of(Text.lower(sent))
                .filter(ApiJson.keys(type)::contains)
                .map(key -> key.toUpperCase(Locale.ROOT))
            : Optional.ofNullable(Ints.tryParse(sent.strip()))
                .filter(field::allows)
                .map(String::valueOf);
    return checked.orElseThrow(
        () ->
            Refusal.invalidRequest(
                "The parameter %s must be %s, not %s."
                    .formatted(field.name(), expectation(field), Text.quoted(sent))));
  }

  private static String expectation(RecordField field) {
    if (!field.type().isEnumType()) {
      return field.expectation(field.type());
    }
    List<String> keys = ApiJson.keys(field.type().getRawClass());
    int last = keys.size() - 1;
    return String.join(", ", keys.subList(0, last)) + " or " + keys.get(last);
  }
}
