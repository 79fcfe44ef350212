/**
 * Answers analytics queries. A query is checked into a {@link
 * dev.stackroll.analytics.query.model.ResolvedQuery}, whose metrics need one {@link
 * dev.stackroll.analytics.query.plan.SubQuery} for each event that they read. The {@link
 * dev.stackroll.analytics.query.plan.SourcePlanner} covers the range of each with rollup rows and
 * raw events, both are merged into a {@link dev.stackroll.analytics.query.result.CellCollector},
 * and {@link dev.stackroll.analytics.query.execute.QueryExecutor} joins those into rows.
 */
@NullMarked
package dev.stackroll.analytics.query;

import org.jspecify.annotations.NullMarked;
