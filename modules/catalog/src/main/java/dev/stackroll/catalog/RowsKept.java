package dev.stackroll.catalog;

import com.google.common.collect.Comparators;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Rules;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Says from when some projects all keep both their stacks' rollup rows and the raw events that
 * those rows add up.
 *
 * @param zone the zone of their days; null if there is no project
 */
public record RowsKept(@Nullable ZoneId zone, Instant hoursFrom, Instant daysFrom) {
  static final RowsKept OF_NO_PROJECT = new RowsKept(null, TimeRange.EARLIEST, TimeRange.EARLIEST);

  static RowsKept of(Rules rules, Instant now) {
    Retention retention = rules.retention();
    Instant raw = retention.stacked().wholeFrom(now);
    return new RowsKept(
        rules.zone(),
        Comparators.max(raw, retention.hours().wholeFrom(now)),
        Comparators.max(raw, retention.days().wholeFrom(now)));
  }

  /** Projects in different zones have different days, so no day row serves them all. */
  RowsKept and(RowsKept other) {
    boolean sameDays = zone == null || zone.equals(other.zone);
    return new RowsKept(
        other.zone,
        Comparators.max(hoursFrom, other.hoursFrom),
        sameDays ? Comparators.max(daysFrom, other.daysFrom) : TimeRange.LATEST);
  }
}
