package dev.stackroll.ingest;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that is counted in the rollups, but that the index refused for good.
 *
 * @param id rises in the order of failure
 * @param stackId null for a tracked event
 * @param reason of the latest failure
 * @param eventJson the event as journaled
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
