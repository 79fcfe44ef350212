package dev.stackroll.api.events;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.json.HexId;
import dev.stackroll.api.json.NumericId;
import dev.stackroll.api.stacks.StackReply;
import dev.stackroll.model.Event;
import dev.stackroll.model.Project;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import dev.stackroll.protocol.summaries.ListSummaries;
import dev.stackroll.protocol.summaries.ListSummary;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event as callers see it: whole, or as the summary that a list shows. */
public sealed interface EventReply {
  @Schema(name = "Event")
  record Whole(
      @HexId String id,
      @NumericId long projectId,
      @HexId String stackId,
      @Property("Whether this event opened its stack.") boolean isFirstOccurrence,
      Instant createdUtc,
      String type,
      OffsetDateTime date,
      @Nullable String source,
      @Nullable String message,
      @JsonInclude(NON_EMPTY) List<String> tags,
      int count,
      @Nullable Double value,
      @Nullable String geo,
      @Nullable String referenceId,
      @Nullable String release,
      @Nullable String environment,
      @Nullable Boolean handled,
      ObjectNode data,
      @Property("What was repaired on arrival.") @JsonInclude(NON_EMPTY) List<String> notes)
      implements EventReply {
    static Whole of(StoredEvent stored) {
      Event event = stored.event();
      return new Whole(
          stored.id(),
          stored.projectId(),
          stored.stackId(),
          stored.first(),
          stored.arrival(),
          event.type(),
          event.date(),
          event.source(),
          event.message(),
          event.tags(),
          event.count(),
          event.value(),
          event.geo(),
          event.referenceId(),
          event.release(),
          event.environment(),
          event.handled(),
          event.data(),
          event.notes());
    }
  }

  @Schema(name = "EventSummary")
  record Summarised(
      @HexId String id,
      @NumericId long projectId,
      String projectName,
      @HexId String stackId,
      OffsetDateTime date,
      String type,
      List<String> tags,
      @Property("How many occurrences it stands for.") int count,
      @Property("The event's release.") @Nullable String version,
      @Property(example = "event-error-summary") String templateKey,
      @Property("The template's values.") ObjectNode data)
      implements EventReply {
    static Summarised of(StoredEvent stored, Project project) {
      Event event = stored.event();
      ListSummary summary = ListSummaries.ofEvent(event);
      return new Summarised(
          stored.id(),
          project.id(),
          project.name(),
          stored.stackId(),
          event.date(),
          event.type(),
          StackReply.sortedTags(event.tags()),
          event.count(),
          event.release(),
          summary.templateKey(),
          summary.data());
    }
  }
}
