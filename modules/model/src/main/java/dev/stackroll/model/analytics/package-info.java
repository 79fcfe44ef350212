/**
 * What analytics counts, and the rules that a project has it counted by. A {@link
 * dev.stackroll.model.analytics.Hit} is a tracked event, or an event with a stack as analytics sees
 * it. Once it has met its session it is a {@link dev.stackroll.model.analytics.CountedHit}, from
 * which live rollups, backfill and raw queries all start.
 */
package dev.stackroll.model.analytics;
