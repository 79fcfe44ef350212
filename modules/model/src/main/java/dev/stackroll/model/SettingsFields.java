package dev.stackroll.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads the fields of a {@link SettingsSection}. */
public final class SettingsFields {
  /** Each entry is tried on much of every event. */
  private static final int MAX_ENTRIES = 100;

  private static final int MAX_ENTRY_LENGTH = 500;

  private SettingsFields() {}

  /** None if the field is missing. */
  public static List<String> texts(JsonNode json, String field) {
    JsonNode list = json.path(field);
    boolean valid =
        list.isArray()
            && list.size() <= MAX_ENTRIES
            && list.valueStream()
                .allMatch(
                    entry ->
                        entry.isTextual()
                            && !entry.asText().isBlank()
                            && entry.asText().length() <= MAX_ENTRY_LENGTH);
    if (json.hasNonNull(field) && !valid) {
      throw refusal(
          field,
          "a list of at most %d texts, each of 1 to %d characters"
              .formatted(MAX_ENTRIES, MAX_ENTRY_LENGTH));
    }
    return list.valueStream().map(entry -> Text.storable(entry.asText())).distinct().toList();
  }

  public static Problem refusal(String field, String expected) {
    return new Problem(
        Problem.Code.UNPROCESSABLE, "The field %s must be %s.".formatted(field, expected));
  }
}
