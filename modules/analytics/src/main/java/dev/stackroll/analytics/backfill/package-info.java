/**
 * Rebuilds the history of new definitions from raw events, and deletes the rows of dropped ones.
 * The fence is a version of the rules: live ingestion counts the events accepted under a version
 * that has the definition, and backfill counts all others.
 */
package dev.stackroll.analytics.backfill;
