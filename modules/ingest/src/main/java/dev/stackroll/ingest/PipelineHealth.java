package dev.stackroll.ingest;

import java.time.Duration;

/**
 * How the write path is doing.
 *
 * @param backlogBytes compressed; at the limit, posts are refused
 * @param retainedRows kept by workers after a failed flush
 * @param deadLetters stored now
 * @param eventsAccepted since the start, as are the failures
 */
public record PipelineHealth(
    long backlogEvents,
    long backlogBytes,
    long backlogLimitBytes,
    Duration backlogAge,
    long retainedRows,
    long deadLetters,
    long eventsAccepted,
    long flushFailures) {}
