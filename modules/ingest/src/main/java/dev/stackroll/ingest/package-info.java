/**
 * Owns the way from a post to the stores. The {@code Edge} parses a post and hands its events to
 * the workers of their lanes. A worker commits them to the journal ({@code GroupCommit}), reads
 * them back to index and fold them ({@code Follower}), and sends the sums to the rollup writers
 * ({@code Flusher}) when the {@code FlushCoordinator} calls a round. {@link
 * dev.stackroll.ingest.WritePath} wires it all; docs/storage-format.md says what is stored.
 */
package dev.stackroll.ingest;
