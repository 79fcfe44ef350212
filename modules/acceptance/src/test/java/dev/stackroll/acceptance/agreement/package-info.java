/**
 * Holds live rollups, rebuilt rollups and raw events to one answer: that of a naive {@link
 * dev.stackroll.acceptance.agreement.AnalyticsOracle}, which shares no code with the product.
 * {@code -Dstackroll.seed=N} gives other traffic and other questions.
 */
package dev.stackroll.acceptance.agreement;
