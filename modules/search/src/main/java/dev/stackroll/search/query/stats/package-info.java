/**
 * Reads the totals, charts and breakdowns that are shown beside a list. Start at {@code
 * StackStatsReader}.
 */
package dev.stackroll.search.query.stats;
