/**
 * Keeps accepted events in PostgreSQL until they are in the rollups. Under a {@code LaneLease},
 * {@code JournalHeads} appends each {@code JournalRecord}, and {@code JournalReader} reads it back.
 */
package dev.stackroll.ingest.journal;
