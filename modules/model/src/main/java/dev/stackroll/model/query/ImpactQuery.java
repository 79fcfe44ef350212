package dev.stackroll.model.query;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks how the sessions that met an error fared, beside those that did not.
 *
 * @param zone null for the project's
 * @param goal null to compare no conversions
 * @param filter tests a session's dimensions
 * @param stackId null to rank all stacks of errors
 */
public record ImpactQuery(
    long projectId,
    Instant now,
    String ticket,
    String time,
    @Nullable ZoneId zone,
    @Nullable EventChoice goal,
    String filter,
    List<Segment> segments,
    @Nullable String stackId,
    int skip,
    int limit)
    implements ProjectQuery {}
