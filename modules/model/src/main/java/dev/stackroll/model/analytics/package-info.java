/**
 * What analytics counts, and the {@code AnalyticsRules} by which a project counts it. A {@code Hit}
 * is an event of either kind as analytics sees it. Once it is assigned to a session it is a {@code
 * SessionizedHit}, from which live rollups, backfill and raw queries all start.
 */
package dev.stackroll.model.analytics;
