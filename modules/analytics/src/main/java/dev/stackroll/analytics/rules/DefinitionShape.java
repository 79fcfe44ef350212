package dev.stackroll.analytics.rules;

import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import java.util.List;

/**
 * The dimensions and events that tell one rollup definition from another. It is valid by
 * construction, and its lists are sorted as a definition's are.
 */
public record DefinitionShape(List<String> dimensions, List<String> events) {
  /** Each version of the rules repeats the list. A definition with no list counts every event. */
  public static final int MAX_EVENTS = 20;

  public DefinitionShape {
    dimensions = dimensions.stream().map(Text::composed).distinct().sorted().toList();
    events = events.stream().map(Text::composed).distinct().sorted().toList();
    if (dimensions.size() > RollupDefinition.MAX_DIMENSIONS) {
      throw refusal(
          "A rollup has at most %d dimensions. Queries by more are answered from raw events.",
          RollupDefinition.MAX_DIMENSIONS);
    }
    if (events.size() > MAX_EVENTS) {
      throw refusal("A rollup names at most %d events. Name none to count them all.", MAX_EVENTS);
    }
    dimensions.forEach(DefinitionShape::requireDimension);
    events.forEach(DefinitionShape::requireEvent);
  }

  /**
   * Says whether an automatic rollup can have these dimensions and count this event. Its rows would
   * keep the errors of a deleted stack, and miss a name that was stored with its accents apart.
   */
  public static boolean canBeAutomatic(List<String> dimensions, String event) {
    return dimensions.size() <= RollupDefinition.MAX_DIMENSIONS
        && Dimensions.STANDARD.containsAll(dimensions)
        && isEvent(event)
        && !Hit.isStacked(event)
        && Text.accentForms(event).size() == 1;
  }

  /** Finds the project's own definition of this shape, which the rules must have. */
  public RollupDefinition in(AnalyticsRules rules) {
    return rules.definitions().stream().filter(this::describes).findAny().orElseThrow();
  }

  boolean describes(RollupDefinition definition) {
    return !definition.automatic()
        && dimensions.equals(definition.dimensions())
        && events.equals(definition.events());
  }

  static boolean isCustomDimension(String name) {
    return Dimensions.isCustom(name)
        && isName(name.substring(Dimensions.CUSTOM_PREFIX.length()))
        && !name.contains(",");
  }

  private static void requireDimension(String name) {
    if (!Dimensions.STANDARD.contains(name) && !isCustomDimension(name)) {
      throw refusal(
          "%s is no stored dimension. Write your own as dimensions.NAME, or use one of: %s.",
          Text.quoted(name), String.join(", ", Dimensions.STANDARD));
    }
  }

  private static void requireEvent(String name) {
    if (!isEvent(name)) {
      throw refusal(
          "No event can be named %s. Use a tracked event's name, %s, %sTYPE or %s.",
          Text.quoted(name), Hit.BOT, Hit.STACKED_PREFIX, RollupDefinition.ANY_STACKED);
    }
  }

  private static boolean isEvent(String name) {
    return isName(name) && (!name.startsWith("$") || name.equals(Hit.BOT) || Hit.isStacked(name));
  }

  /** Any other text is changed on its way into an event, so it could never match. */
  private static boolean isName(String name) {
    return DimensionNames.isName(name) && name.equals(name.strip());
  }

  @FormatMethod
  static Problem refusal(String format, Object... arguments) {
    return new Problem(Problem.Code.UNPROCESSABLE, format.formatted(arguments));
  }
}
