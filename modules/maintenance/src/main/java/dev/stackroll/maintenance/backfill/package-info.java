/**
 * Rebuilds the history of new rollup definitions from raw events, and deletes the rows of dropped
 * ones. Start at {@code Backfiller}. Live ingestion counts the events that were accepted under a
 * version of the rules that has the definition, and the backfill counts all others.
 */
@NullMarked
package dev.stackroll.maintenance.backfill;

import org.jspecify.annotations.NullMarked;
