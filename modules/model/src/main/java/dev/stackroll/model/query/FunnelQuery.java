package dev.stackroll.model.query;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks how far visitors got through some steps.
 *
 * @param zone null for the project's
 * @param window counts from an attempt's first step; null for steps within one session
 * @param filter holds for every step
 * @param breakdown a dimension; blank for none
 * @param limit the most rows in the breakdown
 */
public record FunnelQuery(
    long projectId,
    Instant now,
    String ticket,
    String time,
    @Nullable ZoneId zone,
    List<EventChoice> steps,
    @Nullable Duration window,
    String filter,
    List<Segment> segments,
    String breakdown,
    int limit)
    implements ProjectQuery {}
