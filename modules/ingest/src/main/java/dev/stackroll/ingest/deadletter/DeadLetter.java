package dev.stackroll.ingest.deadletter;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that is counted in the rollups, but that Elasticsearch refused for good.
 *
 * @param id a number that rises in the order of failure
 * @param stackId null for a tracked event
 * @param reason why the latest attempt failed
 * @param eventJson the event as the journal held it
 */
public record DeadLetter(
    long id,
    String eventId,
    long projectId,
    @Nullable String stackId,
    Instant arrival,
    Instant failedAt,
    String reason,
    String eventJson) {}
