package dev.stackroll.model.query;

import dev.stackroll.model.ProjectScope;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Says which events or stacks a read is about, as the caller wrote it.
 *
 * @param stackId narrows the read to one stack's events
 * @param filter in the filter language; blank matches everything
 * @param time in the time language; blank is all time
 * @param zone the zone of calendar words and of dates with no offset
 * @param now the moment that relative times count from
 */
public record ReadSelection(
    ProjectScope scope,
    @Nullable String stackId,
    String filter,
    String time,
    ZoneId zone,
    Instant now) {}
