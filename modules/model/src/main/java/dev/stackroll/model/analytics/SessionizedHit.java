package dev.stackroll.model.analytics;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A hit that has been assigned to its session. This is the raw event of analytics.
 *
 * @param id see {@link dev.stackroll.model.Ids#eventId}
 * @param rulesVersion the version of the project's {@link AnalyticsRules} when it was accepted
 * @param visitor the visitor who opened its session, or else its own; 0 for nobody
 * @param hit has its session's dimensions added
 * @param step null if it belongs to no session
 */
public record SessionizedHit(
    String id,
    long projectId,
    Instant arrival,
    int rulesVersion,
    long visitor,
    Hit hit,
    @Nullable SessionStep step) {}
