package dev.stackroll.model.analytics;

import dev.stackroll.model.Keyed;
import dev.stackroll.model.TimeRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * The width of a rollup row. A minute's or an hour's bucket is its start. A day's or a month's is
 * its first date in the project's zone, written as UTC midnight.
 */
public enum RollupTier implements Keyed {
  MINUTE(ChronoUnit.MINUTES),
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS),
  MONTH(ChronoUnit.MONTHS);

  private final ChronoUnit unit;

  RollupTier(ChronoUnit unit) {
    this.unit = unit;
  }

  public boolean followsCalendar() {
    return unit.isDateBased();
  }

  public Instant bucketOf(Instant time, ZoneId zone) {
    if (!followsCalendar()) {
      return time.truncatedTo(unit);
    }
    LocalDate date = LocalDate.ofInstant(time, zone);
    Instant bucket =
        (this == MONTH ? date.withDayOfMonth(1) : date).atStartOfDay().toInstant(ZoneOffset.UTC);
    // Where clocks go back across midnight, the repeated hour lies after the new day's start.
    return startOf(next(bucket), zone).isAfter(time) ? bucket : next(bucket);
  }

  /** Gives the first bucket that starts at the time or later. */
  public Instant bucketFrom(Instant time, ZoneId zone) {
    Instant bucket = bucketOf(time, zone);
    return startOf(bucket, zone).isBefore(time) ? next(bucket) : bucket;
  }

  public Instant startOf(Instant bucket, ZoneId zone) {
    return followsCalendar()
        ? LocalDate.ofInstant(bucket, ZoneOffset.UTC).atStartOfDay(zone).toInstant()
        : bucket;
  }

  public TimeRange rowAround(Instant time, ZoneId zone) {
    Instant bucket = bucketOf(time, zone);
    return new TimeRange(startOf(bucket, zone), startOf(next(bucket), zone));
  }

  public Instant next(Instant bucket) {
    return bucket.atOffset(ZoneOffset.UTC).plus(1, unit).toInstant();
  }
}
