package dev.stackroll.model.analytics;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * How a project's events are counted. A version never changes, and each journal record names the
 * one in force when it was accepted, so a replay gives the same deltas.
 *
 * @param sessionDimensions the custom ones that a session takes from its opening event
 * @param nextDefinitionId above every id that was ever used
 */
public record Rules(
    int version,
    ZoneId zone,
    Duration sessionTimeout,
    List<String> sessionDimensions,
    Retention retention,
    List<Definition> definitions,
    int nextDefinitionId) {

  /**
   * Also how near midnight an anonymous visitor needs a {@linkplain Visitor#neighbour neighbour}.
   */
  public static final Duration MAX_SESSION_TIMEOUT = Duration.ofHours(4);

  private static final Duration USUAL_SESSION_TIMEOUT = Duration.ofMinutes(30);

  public Rules {
    sessionDimensions = List.copyOf(sessionDimensions);
    definitions = List.copyOf(definitions);
  }

  public Optional<Definition> definition(int id) {
    return definitions.stream().filter(definition -> definition.id() == id).findAny();
  }

  /** What a new project starts with. */
  public static Rules initial(ZoneId zone) {
    List<Definition> all = new ArrayList<>();
    BiConsumer<List<String>, List<String>> define =
        (dimensions, events) ->
            all.add(
                new Definition(
                    all.size() + 1,
                    dimensions,
                    events,
                    List.of(),
                    1,
                    Definition.Coverage.ALL,
                    true));
    define.accept(List.of(), List.of());
    Stream.concat(Dimensions.OF_PAGE.stream(), Dimensions.OF_SESSION.stream())
        .filter(name -> !name.endsWith("_version") && !name.equals(Dimensions.ENTRY_RELEASE))
        .forEach(name -> define.accept(List.of(name), List.of()));
    Dimensions.OF_STACK.forEach(
        name -> define.accept(List.of(name), List.of(Definition.ANY_STACKED)));
    Dimensions.OF_BOT.forEach(name -> define.accept(List.of(name), List.of(Hit.BOT)));
    define.accept(List.of("bot", "bot_category"), List.of(Hit.BOT));
    return new Rules(
        1, zone, USUAL_SESSION_TIMEOUT, List.of(), Retention.DEFAULT, all, all.size() + 1);
  }
}
