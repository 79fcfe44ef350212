package dev.stackroll.ingest;

import java.time.Instant;

/**
 * An event that is counted in the rollups, but that the index refused for good.
 *
 * @param id rises in the order of failure
 * @param reason of the latest failure
 * @param eventJson the event as journaled
 */
public record DeadLetter(
    long id,
    String eventId,
    long projectId,
    String stackId,
    Instant arrival,
    Instant failedAt,
    String reason,
    String eventJson) {}
