package dev.stackroll.api.analytics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.query.EventChoice;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.model.schema.ShownIfNull;
import org.jspecify.annotations.Nullable;

/** Chooses events by name or by stack, for a step of a funnel or for a segment. */
@Schema(name = "EventChoice", optional = true)
public record EventChoiceJson(
    @Property("By default pageview, or with a stack any event of it.") @ShownIfNull
        @Nullable String event,
    @Property("The id of a stack.") @ShownIfNull @Nullable String stack,
    @Property(exact = true) @ShownIfNull @Nullable String filter) {
  static EventChoiceJson of(EventChoice choice) {
    return new EventChoiceJson(
        choice.event(), choice.stackId(), Strings.emptyToNull(choice.filter()));
  }

  EventChoice choice() {
    String stackId = stack == null ? null : Text.lower(stack);
    String name =
        requireNonNullElse(event, stack == null ? Hit.PAGEVIEW : RollupDefinition.ANY_STACKED);
    if (stackId != null && !Ids.isWellFormed(stackId)) {
      throw Refusal.ofField(
          "stack",
          "%s is not the id of a stack, which has 24 hex digits."
              .formatted(Text.quoted(requireNonNull(stack))));
    }
    if (stackId != null && !Hit.isStacked(name)) {
      throw Refusal.ofField(
          "stack",
          "The event %s has no stack. Name either the event or the stack."
              .formatted(Text.quoted(name)));
    }
    return new EventChoice(name, stackId, Strings.nullToEmpty(filter));
  }
}
