package dev.stackroll.model.query;

import dev.stackroll.model.ProjectScope;
import dev.stackroll.model.StoredEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One event, with the ids of the events just before and after it in its stack. */
public record EventDetail(StoredEvent event, @Nullable String previousId, @Nullable String nextId) {
  public record Query(ProjectScope scope, String eventId, Instant now) {}
}
