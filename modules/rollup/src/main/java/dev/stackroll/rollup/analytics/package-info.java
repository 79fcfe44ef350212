/**
 * The arithmetic of analytics, in plain Java: what a hit {@linkplain
 * dev.stackroll.rollup.analytics.Contribution contributes}, and the {@linkplain
 * dev.stackroll.rollup.analytics.Measures measures} that contributions add up to. Workers, writers,
 * backfill and queries all use these, which is why they agree.
 */
package dev.stackroll.rollup.analytics;
