/**
 * Answers analytics queries, ready-made reports, funnels and the impact of errors, and manages
 * goals. Start at {@code QueryOperations}. The {@code analytics} module works out the figures.
 */
package dev.stackroll.api.analytics;
