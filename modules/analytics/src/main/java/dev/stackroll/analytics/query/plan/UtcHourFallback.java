package dev.stackroll.analytics.query.plan;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import java.time.Instant;

/**
 * Hour rows follow UTC, so only raw events or minute rows can give the hours of a zone such as
 * India's. Where neither is kept, buckets on the hours of UTC are exact, and the zone's would be
 * empty.
 */
public record UtcHourFallback(ResolvedQuery query, Retention retention, Instant now) {
  public static final String NOTICE =
      "The buckets follow the hours of UTC, since only hour rows can answer some of this time. The zone's own hours need raw events or minute rows.";

  public boolean isNeededFor(Timeline timeline) {
    TimeRange withHourRows = timeline.range().from(retention.hours().completeFrom(now));
    Instant finerFrom =
        Comparators.min(query.rawStandsInFrom(retention), retention.minutes().completeFrom(now));
    return !withHourRows.from(finerFrom).equals(withHourRows) && timeline.hasHoursOffUtc();
  }
}
