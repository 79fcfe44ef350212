package dev.stackroll.catalog.projects;

import com.google.common.collect.Comparators;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Retention;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Says from when some projects all keep both their stacks' rollup rows and the raw events that
 * those rows add up.
 *
 * @param zone the zone of their days; null if there is no project
 */
public record StackBucketRetention(@Nullable ZoneId zone, Instant hoursFrom, Instant daysFrom) {
  static final StackBucketRetention OF_NO_PROJECT =
      new StackBucketRetention(null, TimeRange.EARLIEST, TimeRange.EARLIEST);

  static StackBucketRetention of(AnalyticsRules rules, Instant now) {
    Retention retention = rules.retention();
    Instant raw = retention.stacked().completeFrom(now);
    return new StackBucketRetention(
        rules.zone(),
        Comparators.max(raw, retention.hours().completeFrom(now)),
        Comparators.max(raw, retention.days().completeFrom(now)));
  }

  /** Projects in different zones have different days, so no day row serves them all. */
  StackBucketRetention and(StackBucketRetention other) {
    boolean sameDays = zone == null || zone.equals(other.zone);
    return new StackBucketRetention(
        other.zone,
        Comparators.max(hoursFrom, other.hoursFrom),
        sameDays ? Comparators.max(daysFrom, other.daysFrom) : TimeRange.LATEST);
  }
}
