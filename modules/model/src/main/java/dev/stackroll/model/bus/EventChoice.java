package dev.stackroll.model.bus;

import dev.stackroll.model.analytics.Definition;
import org.jspecify.annotations.Nullable;

/**
 * The events that a segment, a funnel's step or a goal looks for.
 *
 * @param stackId null for any stack, or none
 * @param filter blank for none
 */
public record EventChoice(String event, @Nullable String stackId, String filter) {
  public static EventChoice of(String event) {
    return new EventChoice(event, null, "");
  }

  public static EventChoice ofStack(String stackId) {
    return new EventChoice(Definition.ANY_STACKED, stackId, "");
  }
}
