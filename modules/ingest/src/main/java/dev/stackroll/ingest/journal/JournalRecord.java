package dev.stackroll.ingest.journal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stackroll.catalog.projects.AnalyticsRulesStore;
import dev.stackroll.model.Event;
import dev.stackroll.model.EventJson;
import dev.stackroll.model.StoredEvent;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.VisitorHashes;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * An accepted event or erasure. It includes everything about the event that could change later, so
 * that a replay gives the same deltas. {@link JournalRecordCodec} defines its stored form.
 */
public record JournalRecord(
    long projectId, Instant arrival, int rulesVersion, VisitorHashes visitor, Body body) {

  /** A record holds one of three kinds of body. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  @JsonSubTypes({
    @JsonSubTypes.Type(Stacked.class),
    @JsonSubTypes.Type(Tracked.class),
    @JsonSubTypes.Type(Erasure.class)
  })
  public sealed interface Body {}

  /**
   * An event with a stack.
   *
   * @param first whether it opened its stack
   * @param critical whether its stack was marked critical when it arrived
   * @param json in the form of {@link dev.stackroll.model.EventJson}
   */
  @SuppressWarnings("ArrayRecordComponent") // The JSON is only passed on, and never compared.
  public record Stacked(
      String stackId,
      boolean first,
      boolean critical,
      Instant date,
      LocalDate localDay,
      byte[] json)
      implements Body {}

  /** An event without a stack, such as a page view. */
  public record Tracked(Hit hit) implements Body {}

  /** Ends the visitor's session, and leaves nothing of it. */
  public record Erasure() implements Body {}

  public AnalyticsRulesStore.VersionKey rules() {
    return new AnalyticsRulesStore.VersionKey(projectId, rulesVersion);
  }

  public @Nullable String stackId() {
    return body instanceof Stacked stacked ? stacked.stackId() : null;
  }

  /** Returns null also if the event cannot be parsed, as happens with some dead letters. */
  public @Nullable StoredEvent toEventIfReadable(String eventId) {
    try {
      return toEvent(eventId);
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  /** Parses the event, or returns null if the record has no stack. */
  public @Nullable StoredEvent toEvent(String eventId) {
    if (!(body instanceof Stacked stacked)) {
      return null;
    }
    Event event = EventJson.read(JournalEventJson.read(stacked.json()));
    Event tagged = stacked.critical() ? event.withTag(Event.CRITICAL_TAG) : event;
    return new StoredEvent(eventId, projectId, stacked.stackId(), arrival, stacked.first(), tagged);
  }
}
