/**
 * Decides which rule of the {@code secrets} package applies to each field of an event. Start at
 * {@code Scrubber}.
 */
package dev.stackroll.protocol.scrubbing;
