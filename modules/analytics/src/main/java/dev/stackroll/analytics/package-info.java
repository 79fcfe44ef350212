/**
 * Answers analytics queries, and changes the rules by which a project is counted.
 *
 * <p>{@link dev.stackroll.analytics.AnalyticsQueryVerticle} takes every query. {@code query} runs
 * it, and {@code reports} and {@code journeys} (funnels and impact) build on that. {@code goals}
 * stores what they count as conversions. {@code rules} changes a project's rules, and leaves the
 * resulting work to the {@code maintenance} module.
 */
@NullMarked
package dev.stackroll.analytics;

import org.jspecify.annotations.NullMarked;
