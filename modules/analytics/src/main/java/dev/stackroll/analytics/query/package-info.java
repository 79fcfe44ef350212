/**
 * Answers analytics queries. A query is checked into a {@link
 * dev.stackroll.analytics.query.Question}, whose metrics need one {@link
 * dev.stackroll.analytics.query.SubQuery} for each event that they read. The {@link
 * dev.stackroll.analytics.query.Planner} covers the range of each with rollup rows and raw events,
 * both are merged into a {@link dev.stackroll.analytics.query.Tally}, and {@link
 * dev.stackroll.analytics.query.Answer} joins those into rows.
 */
@NullMarked
package dev.stackroll.analytics.query;

import org.jspecify.annotations.NullMarked;
