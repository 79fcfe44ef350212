/**
 * Takes the sums of indexed events to the rollup writers. {@code FlushCoordinatorVerticle} runs the
 * rounds, in which each worker's {@code Flusher} writes a cut and then trims the journal.
 */
package dev.stackroll.ingest.flush;
