/**
 * Takes events from the journal to Elasticsearch. {@code JournalIndexer} decides when to read, and
 * {@code BatchIndexer} turns each batch into an {@code IndexingBulk} and {@code PendingDeltas}.
 */
package dev.stackroll.ingest.indexing;
