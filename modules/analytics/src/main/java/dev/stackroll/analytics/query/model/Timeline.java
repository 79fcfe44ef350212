package dev.stackroll.analytics.query.model;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides a query's range into buckets, and into the hours and weekdays that it groups or filters
 * by. A <em>break</em> is a boundary of any of these. The query cannot tell apart two times that
 * have no break between them. A <em>position</em> is the index of a bucket.
 */
public final class Timeline {
  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();

  private final TimeRange range;
  private final ZoneId zone;
  private final @Nullable BucketInterval interval;
  private final boolean byHour;
  private final boolean byWeekday;
  private final List<Instant> bucketStarts = new ArrayList<>();

  public Timeline(
      TimeRange range,
      ZoneId zone,
      @Nullable BucketInterval interval,
      Collection<String> dimensions) {
    this.range = range;
    this.zone = zone;
    this.interval = interval;
    byHour = dimensions.contains(DimensionNames.HOUR_OF_DAY);
    byWeekday = dimensions.contains(DimensionNames.DAY_OF_WEEK);
    if (interval != null) {
      for (Instant time = range.start();
          time.isBefore(range.end());
          time = interval.nextBucketStart(time, zone)) {
        bucketStarts.add(interval.bucketStart(time, zone));
        QueryCostLimit.TIME_BUCKETS.check(bucketStarts.size());
      }
    }
  }

  public TimeRange range() {
    return range;
  }

  public ZoneId zone() {
    return zone;
  }

  /** Says whether the buckets are whole hours, and would fit the hour rows if they were in UTC. */
  public boolean hasHoursOffUtc() {
    return interval != null
        && interval.isWholeHours()
        && !byHour
        && !byWeekday
        && bucketStarts.stream().anyMatch(start -> start.toEpochMilli() % HOUR_MILLIS != 0);
  }

  public Timeline inUtc() {
    return new Timeline(range, ZoneOffset.UTC, interval, List.of());
  }

  public boolean hasBuckets() {
    return interval != null;
  }

  public boolean hasBreaks() {
    return interval != null || byHour || byWeekday;
  }

  public boolean hasBreaksInsideBuckets() {
    return byHour || byWeekday;
  }

  /** With no interval there is one position, for the whole range. */
  public int positions() {
    return interval == null ? 1 : bucketStarts.size();
  }

  /** The other range of a comparison may have more positions. */
  public boolean has(int position) {
    return position < positions();
  }

  public int positionOf(Instant time) {
    int found = Collections.binarySearch(bucketStarts, time);
    return Math.max(0, found < 0 ? -found - 2 : found);
  }

  /** Gives how much of a bucket is in the range, and not in the future. */
  public Duration elapsedAt(int position, Instant now) {
    Instant start = position == 0 ? range.start() : bucketStarts.get(position);
    Instant end =
        Comparators.min(
            position + 1 < positions() ? bucketStarts.get(position + 1) : range.end(), now);
    return Duration.between(start, Comparators.max(start, end));
  }

  public @Nullable Instant bucketAt(int position) {
    return hasBuckets() && has(position) ? bucketStarts.get(position) : null;
  }

  /** Adds the hour of the day and the day of the week to the stored dimensions of an event. */
  public DimensionFilter.Lookup withTimeDimensions(Instant time, DimensionFilter.Lookup stored) {
    return name -> DimensionNames.isStored(name) ? stored.valueOf(name) : timeDimension(name, time);
  }

  public String timeDimension(String dimension, Instant time) {
    return dimension.equals(DimensionNames.HOUR_OF_DAY)
        ? Strings.padStart(Integer.toString(time.atZone(zone).getHour()), 2, '0')
        : Integer.toString(BucketInterval.dateOf(time, zone).getDayOfWeek().getValue());
  }

  /** Says whether each row of the tier is exactly one bucket. */
  public boolean hasBucketsOf(RollupTier tier) {
    BucketInterval ofRows = BucketInterval.of(tier);
    // Hour rows follow UTC, and some zones are off it by a part of an hour for half of the year.
    Predicate<Instant> isOneRow =
        start -> ofRows.nextBucketStart(start, zone).equals(tier.next(tier.bucketOf(start, zone)));
    return ofRows.equals(interval)
        && (tier.followsCalendar() || bucketStarts.stream().allMatch(isOneRow));
  }

  /** Says whether every row of the day or month tier is free of breaks. */
  public boolean hasNoBreakInRowsOf(RollupTier tier, ZoneId projectZone) {
    if (!hasBreaks()) {
      return true;
    }
    if (byHour || !zone.getRules().equals(projectZone.getRules())) {
      return false;
    }
    return tier == RollupTier.DAY
        ? interval == null || interval.followsCalendar()
        : !byWeekday && interval != null && interval.isWholeMonths();
  }

  public Instant nextBreak(Instant time) {
    Instant next = interval == null ? TimeRange.LATEST : interval.nextBucketStart(time, zone);
    if (byWeekday) {
      next = Comparators.min(next, BucketInterval.of(RollupTier.DAY).nextBucketStart(time, zone));
    }
    if (byHour) {
      Instant hour = time.atZone(zone).toOffsetDateTime().truncatedTo(ChronoUnit.HOURS).toInstant();
      next =
          Comparators.min(
              next, Comparators.min(hour.plusMillis(HOUR_MILLIS), nextClockChange(time)));
    }
    return next;
  }

  /** Lists the start of a stretch and then each break in it, up to a limit. */
  public List<Instant> partStartsIn(TimeRange stretch, int limit) {
    return Stream.iterate(stretch.start(), stretch::contains, this::nextBreak)
        .limit(limit)
        .toList();
  }

  private Instant nextClockChange(Instant time) {
    ZoneOffsetTransition change = zone.getRules().nextTransition(time);
    return change == null ? TimeRange.LATEST : change.getInstant();
  }
}
