package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.SettingsFields;
import dev.stackroll.model.SettingsSection;
import java.util.List;

/**
 * A project's settings section {@code grouping}.
 *
 * @param version of the rules, which only the project's manager moves on
 * @param ownPrefixes of the namespaces and files that are the application's, whatever else says
 *     otherwise
 * @param libraryPrefixes of those that are not
 */
public record GroupingRules(int version, List<String> ownPrefixes, List<String> libraryPrefixes) {
  /**
   * A change that gives any event another signature needs a new version, and must leave the earlier
   * ones as they are.
   */
  public static final int LATEST = 1;

  /** What a project has until it chooses. It stays at 1, or its stacks would split. */
  public static final GroupingRules INITIAL = new GroupingRules(1, List.of(), List.of());

  private static final String VERSION = "version";
  private static final String OWN = "own_prefixes";
  private static final String LIBRARY = "library_prefixes";

  public static final SettingsSection<GroupingRules> SECTION =
      new SettingsSection<>(
          "grouping", List.of(VERSION, OWN, LIBRARY), GroupingRules::read, GroupingRules::write);

  private static GroupingRules read(JsonNode json) {
    JsonNode version = json.path(VERSION);
    if (json.hasNonNull(VERSION)
        && (!version.isInt() || version.intValue() < 1 || version.intValue() > LATEST)) {
      throw SettingsFields.refusal(VERSION, "a whole number from 1 to " + LATEST);
    }
    return new GroupingRules(
        version.asInt(INITIAL.version),
        SettingsFields.texts(json, OWN),
        SettingsFields.texts(json, LIBRARY));
  }

  private ObjectNode write() {
    ObjectNode json = Json.object().put(VERSION, version);
    ownPrefixes.forEach(json.putArray(OWN)::add);
    libraryPrefixes.forEach(json.putArray(LIBRARY)::add);
    return json;
  }

  /**
   * Whether the frame is the application's code. The longest of the project's prefixes decides
   * first.
   */
  boolean owns(Frame frame) {
    int own = longestMatch(ownPrefixes, frame);
    int library = longestMatch(libraryPrefixes, frame);
    if (RuntimeFrames.isGenerated(frame)) {
      return false;
    }
    return own + library > 0
        ? own > library
        : !RuntimeFrames.contains(frame) && !LibraryFrames.contains(frame);
  }

  /**
   * A file's prefix may start at any folder, since deployments put the application in different
   * ones.
   */
  private static int longestMatch(List<String> prefixes, Frame frame) {
    int longest = 0;
    for (String prefix : prefixes) {
      if (frame.owner().startsWith(prefix)
          || frame.file().startsWith(prefix)
          || frame
              .file()
              .replace('\\', '/')
              .contains(prefix.startsWith("/") ? prefix : "/" + prefix)) {
        longest = Math.max(longest, prefix.length());
      }
    }
    return longest;
  }
}
