package dev.stackroll.server.settings;

import dev.stackroll.model.Problem;
import io.vertx.core.json.JsonObject;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the settings of an embedded server from its deployment's JSON. That has the keys of the
 * settings file, and no environment variable overrides them.
 */
public final class EmbeddedSettingsReader {
  private EmbeddedSettingsReader() {}

  /** This may block, since it checks the files that the settings name. */
  public static LaunchOptions read(JsonObject config) {
    Map<Setting, String> values = new EnumMap<>(Setting.class);
    readSection("", config, values);
    values.values().removeIf(String::isBlank);
    Map<String, String> variables = new HashMap<>();
    values.forEach((setting, value) -> variables.put(setting.variable(), value));
    var launch =
        new LaunchOptions(
            Settings.of(variables),
            values.containsKey(Setting.HTTP_PORT),
            values.containsKey(Setting.DATA_DIR));
    if (!launch.withDataFolder()) {
      requireSettingsThatReplaceDataFolder(values.keySet());
    }
    return launch;
  }

  private static void requireSettingsThatReplaceDataFolder(Set<Setting> given) {
    for (Setting url : List.of(Setting.POSTGRES_URL, Setting.ELASTICSEARCH_URL)) {
      if (!given.contains(url)) {
        throw error(
            "%s is missing. Give it, or give data-dir to have a private store run there"
                .formatted(url.key()));
      }
    }
    if (!given.contains(Setting.ADMIN_TOKEN)
        && (given.contains(Setting.HTTP_PORT) || given.contains(Setting.BRIDGE_PORT))) {
      throw error(
          "a port is opened, but nobody could be let in. Give admin-token, or give data-dir to have"
              + " one kept there");
    }
  }

  private static void readSection(String prefix, JsonObject section, Map<Setting, String> values) {
    for (Map.Entry<String, Object> entry : section) {
      String key = prefix + entry.getKey();
      Object value = entry.getValue();
      Optional<Setting> setting = Setting.ofKey(key);
      if (setting.isPresent()) {
        if (values.put(setting.get(), text(key, value)) != null) {
          throw error(key + " is given twice. Remove one");
        }
      } else if (!SettingsFile.isSection(key)) {
        throw error(SettingsFile.describeUnknownKey(prefix, key));
      } else if (value instanceof JsonObject inner) {
        readSection(key + ".", inner, values);
      } else if (value != null) {
        throw error(key + " takes an object");
      }
    }
  }

  private static String text(String key, @Nullable Object value) {
    if (value instanceof Iterable) {
      throw error(key + " takes a single value");
    }
    return Objects.toString(value, "");
  }

  private static Problem error(String what) {
    return Problem.misconfigured("In the deployment's config, %s.".formatted(what));
  }
}
