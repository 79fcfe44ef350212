/**
 * Takes a post up to its acknowledgement. {@code EventIntake} parses it, and hands its events to
 * the {@code GroupCommit} of their workers, whose {@code AcceptTransaction} journals them.
 */
package dev.stackroll.ingest.accept;
