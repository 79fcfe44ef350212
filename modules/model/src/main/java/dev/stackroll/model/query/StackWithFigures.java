package dev.stackroll.model.query;

import dev.stackroll.model.Stack;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stack with the figures of its matching events.
 *
 * @param projectUsers the project's distinct identities in the time range, whatever the filter
 */
public record StackWithFigures(
    Stack stack,
    long total,
    long users,
    Instant firstOccurrence,
    Instant lastOccurrence,
    @Nullable Long projectUsers) {}
