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
 * @param version the version of the rules, which only the project's manager raises
 * @param ownPrefixes how the namespaces and files of the application's own code start
 * @param libraryPrefixes how those of its libraries start
 */
public record GroupingRules(int version, List<String> ownPrefixes, List<String> libraryPrefixes) {
  /**
   * A change that gives any event another signature needs a new version, and must leave the earlier
   * ones as they are.
   */
  static final int LATEST_VERSION = 1;

  /** A project has these until it chooses others. The version stays at 1, or stacks would split. */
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
        && (!version.isInt() || version.intValue() < 1 || version.intValue() > LATEST_VERSION)) {
      throw SettingsFields.refusal(VERSION, "a whole number from 1 to " + LATEST_VERSION);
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

  /** The longest of the project's prefixes that matches overrides the built-in lists. */
  boolean isApplicationFrame(TraceFrame frame) {
    int own = longestMatch(ownPrefixes, frame);
    int library = longestMatch(libraryPrefixes, frame);
    if (RuntimeFrames.isGenerated(frame)) {
      return false;
    }
    return own + library > 0
        ? own > library
        : !RuntimeFrames.contains(frame) && !LibraryFrames.contains(frame);
  }

  /** A file's prefix may start at any folder, because deployments use different root folders. */
  private static int longestMatch(List<String> prefixes, TraceFrame frame) {
    int longest = 0;
    for (String prefix : prefixes) {
      String fromFolder = prefix.startsWith("/") ? prefix : "/" + prefix;
      if (frame.owner().startsWith(prefix)
          || frame.file().startsWith(prefix)
          || frame.file().replace('\\', '/').contains(fromFolder)) {
        longest = Math.max(longest, prefix.length());
      }
    }
    return longest;
  }
}
