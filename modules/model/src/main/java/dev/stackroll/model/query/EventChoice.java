package dev.stackroll.model.query;

import dev.stackroll.model.analytics.RollupDefinition;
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
    return new EventChoice(RollupDefinition.ANY_STACKED, stackId, "");
  }
}
