package dev.stackroll.analytics.goals;

import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.query.EventChoice;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What counts as a conversion.
 *
 * @param page a path, in which {@code *} is any text; null for any page, or none
 * @param value the numeric value to add up, such as a price
 */
public record Goal(String name, String event, @Nullable String page, @Nullable String value) {
  private static final Pattern FILTER_SYNTAX = Pattern.compile("[^\\p{L}\\p{N}*]");

  /** A goal with its id. */
  public record Stored(long id, Goal goal) {}

  public EventChoice events() {
    return new EventChoice(event, null, addPageTo(""));
  }

  /**
   * Adds the goal's page to a filter. The filter must be valid by itself, or its brackets could
   * pair with these.
   */
  public String addPageTo(String filter) {
    if (page == null) {
      return filter;
    }
    String own = Dimensions.PAGE + ":" + FILTER_SYNTAX.matcher(page).replaceAll("\\\\$0");
    return filter.isBlank() ? own : "(%s) AND %s".formatted(filter, own);
  }
}
