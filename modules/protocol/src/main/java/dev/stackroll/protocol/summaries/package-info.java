/** Builds the one-line forms of events and stacks for lists. Start at {@code ListSummaries}. */
package dev.stackroll.protocol.summaries;
