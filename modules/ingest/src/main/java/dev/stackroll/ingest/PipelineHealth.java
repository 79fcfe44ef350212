package dev.stackroll.ingest;

import java.time.Duration;

/**
 * The figures by which an admin judges the write path.
 *
 * @param backlogBytes the compressed size of the journal. At the limit, posts are refused.
 * @param retainedRows the rows that workers keep after a failed flush
 * @param deadLetters the number that are stored now
 * @param eventsAccepted the number since the start, like {@code flushFailures}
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
