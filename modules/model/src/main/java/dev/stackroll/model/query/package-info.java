/**
 * The queries that the query verticles take, and their results. {@code ListQuery} asks for stacks
 * or events, and {@code AnalyticsQuery} for analytics.
 */
package dev.stackroll.model.query;
