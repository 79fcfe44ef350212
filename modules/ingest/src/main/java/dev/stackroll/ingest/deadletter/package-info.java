/** Keeps the events that Elasticsearch refused for good. Start at {@code DeadLetters}. */
package dev.stackroll.ingest.deadletter;
