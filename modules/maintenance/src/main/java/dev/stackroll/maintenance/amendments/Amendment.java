package dev.stackroll.maintenance.amendments;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Event;
import dev.stackroll.model.Keyed;
import java.time.Duration;
import java.time.Instant;

/**
 * Something to add to an event with a stack. It changes no count.
 *
 * @param target a reference id; for a heartbeat, also a user's identity
 */
public record Amendment(
    long revision, long projectId, Kind kind, String target, Instant receivedAt, JsonNode content) {
  public static final String DESCRIPTION_KEY = "@user_description";

  /** The kind decides how long an amendment waits for its event. */
  public enum Kind implements Keyed {
    /** A client may hold the event until its next start. */
    DESCRIPTION(Duration.ofDays(7)),
    /** Another heartbeat soon follows. */
    HEARTBEAT(Duration.ofMinutes(20));

    final Duration maxWait;

    Kind(Duration maxWait) {
      this.maxWait = maxWait;
    }
  }

  /** A heartbeat makes its session's value the seconds since the session began. */
  Event applyTo(Event event) {
    ObjectNode data = event.data().deepCopy();
    Double value = event.value();
    if (kind == Kind.DESCRIPTION) {
      data.set(DESCRIPTION_KEY, content);
    } else if (!data.has("sessionend")) {
      Duration length = Duration.between(event.date().toInstant(), receivedAt);
      value = Math.max(requireNonNullElse(value, 0.0), (double) length.toSeconds());
      if (content.path("close").asBoolean()) {
        data.put("sessionend", receivedAt.toString());
      }
    }
    return new Event(
        event.type(),
        event.date(),
        event.source(),
        event.message(),
        event.tags(),
        event.count(),
        value,
        event.geo(),
        event.referenceId(),
        event.release(),
        event.environment(),
        event.handled(),
        data,
        event.notes());
  }
}
