package dev.stackroll.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Reads the fields of a {@link SettingsSection}. */
public final class SettingsFields {
  /** A list is bounded because each entry is tried on much of every event. */
  private static final int MAX_ENTRIES = 100;

  private static final int MAX_ENTRY_LENGTH = 500;

  private SettingsFields() {}

  /** Gives an empty list if the field is missing. */
  public static List<String> texts(JsonNode json, String field) {
    JsonNode list = json.path(field);
    boolean valid =
        list.isArray()
            && list.size() <= MAX_ENTRIES
            && list.valueStream().allMatch(SettingsFields::isEntry);
    if (json.hasNonNull(field) && !valid) {
      String expected = "a list of at most %d texts, each of 1 to %d characters";
      throw refusal(field, expected.formatted(MAX_ENTRIES, MAX_ENTRY_LENGTH));
    }
    return list.valueStream().map(entry -> Text.storable(entry.asText())).distinct().toList();
  }

  private static boolean isEntry(JsonNode entry) {
    String text = entry.textValue();
    return text != null && !text.isBlank() && text.length() <= MAX_ENTRY_LENGTH;
  }

  public static Problem refusal(String field, String expected) {
    return new Problem(
        Problem.Code.UNPROCESSABLE, "The field %s must be %s.".formatted(field, expected));
  }
}
