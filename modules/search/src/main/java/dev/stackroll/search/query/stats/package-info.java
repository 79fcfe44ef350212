/** Reads the totals, charts and breakdowns beside a list. Start at {@code StackStatsReader}. */
package dev.stackroll.search.query.stats;
