package dev.stackroll.api.stacks;

import dev.stackroll.api.json.HexId;
import dev.stackroll.messaging.Notices;
import dev.stackroll.model.StackStatus;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;

/** A stack's new state, as the live WebSocket and the event bus announce it. */
@Schema(name = "LiveStack")
public record LiveStack(
    @HexId String id,
    @Property(schema = "StackStatus") StackStatus status,
    @Property("Over the stack's whole life.") long totalOccurrences,
    Instant lastOccurrence,
    boolean isDeleted) {
  public static LiveStack of(Notices.ChangedStack stack) {
    Instant last = Instant.ofEpochMilli(stack.lastOccurrenceMillis());
    return new LiveStack(stack.id(), stack.status(), stack.total(), last, stack.deleted());
  }
}
