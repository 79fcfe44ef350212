package dev.stackroll.server.settings;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads the YAML file. Values stay text as written, so that a token like 0123 is not a number. */
final class SettingsFile {
  private final Path file;
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);

  private SettingsFile(Path file) {
    this.file = file;
  }

  /** A key with no value maps to the empty string. */
  static Map<Setting, String> read(Path file) {
    var reader = new SettingsFile(file);
    Node root = reader.parse();
    if (root != null) {
      reader.readSection("", root);
    }
    return reader.values;
  }

  private @Nullable Node parse() {
    try {
      return new Yaml().compose(new StringReader(Files.readString(file)));
    } catch (IOException e) {
      throw Problem.misconfigured("The settings file %s cannot be read: %s".formatted(file, e), e);
    } catch (MarkedYAMLException e) {
      // The parser's message quotes the line, and its summary may quote a password as an alias.
      throw errorAt(
          e.getProblemMark().getLine(),
          ("this is not valid YAML at column %d. Check the indentation, and put a value with special"
                  + " characters in single quotes")
              .formatted(e.getProblemMark().getColumn() + 1));
    } catch (YAMLException e) {
      throw Problem.misconfigured("%s is not valid YAML: %s".formatted(file, e.getMessage()));
    }
  }

  private void readSection(String prefix, Node section) {
    if (section instanceof MappingNode mapping) {
      mapping.getValue().forEach(entry -> readEntry(prefix, entry));
    } else if (!section.getTag().equals(Tag.NULL)) {
      throw errorAt(section.getStartMark().getLine(), "lines of 'key: value' are expected here");
    }
  }

  private void readEntry(String prefix, NodeTuple entry) {
    int line = entry.getKeyNode().getStartMark().getLine();
    String key = prefix + (entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "?");
    Optional<Setting> setting = Setting.ofKey(key);
    if (setting.isEmpty()) {
      if (!isSection(key)) {
        throw errorAt(line, describeUnknownKey(prefix, key));
      }
      readSection(key + ".", entry.getValueNode());
    } else if (!(entry.getValueNode() instanceof ScalarNode value)) {
      throw errorAt(line, key + " takes a single value");
    } else if (values.put(setting.get(), value.getTag().equals(Tag.NULL) ? "" : value.getValue())
        != null) {
      throw errorAt(line, key + " is given twice. Remove one");
    }
  }

  static boolean isSection(String key) {
    return !keysUnder(key + ".").isEmpty();
  }

  static String describeUnknownKey(String prefix, String key) {
    // With no space after its colon, a key runs together with its value, which may be a secret.
    String name = key.replaceFirst("(?s)[^\\w.-].*", "...");
    return "the key %s is unknown. The keys here are: %s"
        .formatted(Text.quoted(name), String.join(", ", keysUnder(prefix)));
  }

  private static List<String> keysUnder(String prefix) {
    return Arrays.stream(Setting.values())
        .map(Setting::key)
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()).replaceFirst("\\..*", ""))
        .distinct()
        .toList();
  }

  private Problem errorAt(int lineIndex, String what) {
    return Problem.misconfigured("%s, line %d: %s.".formatted(file, lineIndex + 1, what));
  }
}
