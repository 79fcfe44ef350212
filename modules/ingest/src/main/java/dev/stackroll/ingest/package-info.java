/**
 * Takes events from a post to the stores. Start at {@code WritePath}, which builds the stages. An
 * event passes through the packages {@code accept} (with {@code visitor}), {@code journal}, {@code
 * indexing} (with {@code session} and {@code deadletter}) and {@code flush}, in that order.
 */
package dev.stackroll.ingest;
