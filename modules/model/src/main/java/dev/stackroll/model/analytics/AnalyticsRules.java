package dev.stackroll.model.analytics;

import dev.stackroll.model.analytics.RollupDefinition.Coverage;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says how a project's events are counted. A version never changes, and each journal record names
 * the one in force when it was accepted, so a replay gives the same deltas.
 *
 * @param sessionDimensions the custom dimensions that a session takes from its opening event
 * @param nextDefinitionId above every id that was ever used
 */
public record AnalyticsRules(
    int version,
    ZoneId zone,
    Duration sessionTimeout,
    List<String> sessionDimensions,
    Retention retention,
    List<RollupDefinition> definitions,
    int nextDefinitionId) {

  /** Within this time of midnight, an anonymous visitor needs a {@link VisitorHashes#neighbour}. */
  public static final Duration MAX_SESSION_TIMEOUT = Duration.ofHours(4);

  private static final Duration DEFAULT_SESSION_TIMEOUT = Duration.ofMinutes(30);

  public AnalyticsRules {
    sessionDimensions = List.copyOf(sessionDimensions);
    definitions = List.copyOf(definitions);
  }

  public Optional<RollupDefinition> definition(int id) {
    return definitions.stream().filter(definition -> definition.id() == id).findAny();
  }

  public boolean hasEveryDefinitionOf(AnalyticsRules earlier) {
    return earlier.definitions.stream().allMatch(each -> definition(each.id()).isPresent());
  }

  public List<RollupDefinition> automaticDefinitions() {
    return definitions.stream().filter(RollupDefinition::automatic).toList();
  }

  /** Gives the rules that a new project starts with. */
  public static AnalyticsRules initial(ZoneId zone) {
    List<RollupDefinition> all = new ArrayList<>();
    define(all, List.of());
    Stream.concat(Dimensions.OF_PAGE.stream(), Dimensions.OF_SESSION.stream())
        .filter(name -> !name.endsWith("_version") && !name.equals(Dimensions.ENTRY_RELEASE))
        .forEach(name -> define(all, List.of(name)));
    Dimensions.OF_STACK.forEach(name -> define(all, List.of(name), RollupDefinition.ANY_STACKED));
    Dimensions.OF_BOT.forEach(name -> define(all, List.of(name), Hit.BOT));
    define(all, List.of("bot", "bot_category"), Hit.BOT);
    return new AnalyticsRules(
        1, zone, DEFAULT_SESSION_TIMEOUT, List.of(), Retention.DEFAULT, all, all.size() + 1);
  }

  private static void define(
      List<RollupDefinition> all, List<String> dimensions, String... events) {
    int id = all.size() + 1;
    all.add(
        new RollupDefinition(
            id, dimensions, List.of(events), List.of(), 1, Coverage.ALL, true, false));
  }
}
