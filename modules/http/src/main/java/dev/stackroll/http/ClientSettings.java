package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsFields;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A project's settings section {@code client}: what Exceptionless clients fetch and obey. */
record ClientSettings(Map<String, String> settings) {
  private static final String FIELD = "settings";

  static final SettingsSection<ClientSettings> SECTION =
      new SettingsSection<>("client", List.of(FIELD), ClientSettings::read, ClientSettings::write);

  private static ClientSettings read(JsonNode json) {
    JsonNode sent = json.path(FIELD);
    if (json.hasNonNull(FIELD)
        && (!sent.isObject()
            || sent.valueStream().anyMatch(value -> value.isContainerNode() || value.isNull()))) {
      throw SettingsFields.refusal(FIELD, "an object of texts, such as {\"@@log:*\": \"warn\"}");
    }
    Map<String, String> settings = new TreeMap<>();
    sent.forEachEntry(
        (name, value) -> settings.put(Text.storable(name), Text.storable(value.asText())));
    return new ClientSettings(settings);
  }

  ObjectNode write() {
    return Json.object().set(FIELD, Json.MAPPER.valueToTree(settings));
  }
}
