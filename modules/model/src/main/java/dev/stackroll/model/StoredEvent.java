package dev.stackroll.model;

import java.time.Instant;

/**
 * An event with everything that the server decided when it accepted it.
 *
 * @param id see {@link Ids#eventId}
 * @param first whether this is the event that opened its stack
 */
public record StoredEvent(
    String id, long projectId, String stackId, Instant arrival, boolean first, Event event) {}
