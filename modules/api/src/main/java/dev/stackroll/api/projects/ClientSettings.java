package dev.stackroll.api.projects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.model.SettingsFields;
import dev.stackroll.model.SettingsSection;
import dev.stackroll.model.Text;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The settings that Exceptionless clients fetch and obey. Only they are shown the version. */
@Schema(name = "ClientSettings", optional = true)
public record ClientSettings(
    Map<String, String> settings, @Property(readOnly = true) @Nullable Integer version) {
  private static final String FIELD = "settings";

  public static final SettingsSection<ClientSettings> SECTION =
      new SettingsSection<>("client", List.of(FIELD), ClientSettings::read, ApiJson::tree);

  /** Numbers and booleans are taken too, and are stored as text. */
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
    return new ClientSettings(settings, null);
  }
}
