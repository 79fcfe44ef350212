package dev.stackroll.model.analytics;

import com.google.common.collect.Comparators;
import dev.stackroll.model.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says how long a project keeps each kind of data. Counting, reading and expiry all take their
 * cutoffs from here. Month rows are kept as long as day rows.
 *
 * @param stacked raw events with a stack
 * @param tracked raw events without one
 */
public record Retention(
    KeepRule stacked, KeepRule tracked, KeepRule minutes, KeepRule hours, KeepRule days) {
  /** Tracked events are kept for 25 months, so that a year can be compared with the one before. */
  public static final Retention DEFAULT =
      new Retention(
          KeepRule.days(90),
          KeepRule.days(762),
          KeepRule.days(0),
          KeepRule.days(400),
          KeepRule.FOR_EVER);

  /**
   * The rule for one kind of data.
   *
   * @param days 0 keeps nothing, and null keeps all
   * @param since what is older may be incomplete, since a shorter rule was in force
   */
  public record KeepRule(@Nullable Integer days, Instant since) {
    public static final KeepRule FOR_EVER = new KeepRule(null, TimeRange.EARLIEST);

    public static KeepRule days(int days) {
      return new KeepRule(days, TimeRange.EARLIEST);
    }

    /**
     * Gives the time from which nothing is missing. Between the cutoff and this time, there is only
     * what was posted after the rule was lengthened.
     */
    public Instant completeFrom(Instant now) {
      return Comparators.max(since, cutoff(now));
    }

    public boolean keepsNothing() {
      return days != null && days == 0;
    }

    /** Gives the earliest time that is kept and shown. */
    public Instant cutoff(Instant now) {
      if (days == null) {
        return TimeRange.EARLIEST;
      }
      return keepsNothing()
          ? TimeRange.LATEST
          : now.minus(Duration.ofDays(days)).truncatedTo(ChronoUnit.DAYS);
    }
  }

  public KeepRule of(RollupTier tier) {
    return switch (tier) {
      case MINUTE -> minutes;
      case HOUR -> hours;
      case DAY, MONTH -> days;
    };
  }

  /** A row of an hour sums too few events to be worth its disk space, where nobody asked for it. */
  public Retention ofAutomaticRollups() {
    return new Retention(stacked, tracked, KeepRule.days(0), KeepRule.days(0), days);
  }

  private KeepRule ofRaw(String event) {
    return Hit.isStacked(event) ? stacked : tracked;
  }

  /** Gives the time from which the raw events of all these names are kept. */
  public Instant rawCutoff(Stream<String> events, Instant now) {
    return events
        .map(event -> ofRaw(event).cutoff(now))
        .reduce(TimeRange.EARLIEST, Comparators::max);
  }

  /** Gives the time from which no raw event of any of these names is missing. */
  public Instant rawCompleteFrom(Stream<String> events, Instant now) {
    return events
        .map(event -> ofRaw(event).completeFrom(now))
        .reduce(TimeRange.EARLIEST, Comparators::max);
  }

  /** Gives the earliest bucket that a tier keeps. */
  public Instant firstBucket(RollupTier tier, Instant now, ZoneId zone) {
    return tier == RollupTier.MONTH
        ? firstMonth(firstBucket(RollupTier.DAY, now, zone), zone)
        : tier.bucketOf(of(tier).cutoff(now), zone);
  }

  /** Gives the bucket from which a tier's rows lack nothing. */
  public Instant firstCompleteBucket(RollupTier tier, Instant now, ZoneId zone) {
    if (tier == RollupTier.MONTH) {
      return firstMonth(firstCompleteBucket(RollupTier.DAY, now, zone), zone);
    }
    Instant since = of(tier).since;
    // A date near the earliest one can lie before it in the zone, and must still be kept.
    Instant complete =
        since.equals(TimeRange.EARLIEST)
            ? tier.bucketOf(since, zone)
            : tier.bucketFrom(since, zone);
    return Comparators.max(complete, firstBucket(tier, now, zone));
  }

  private static Instant firstMonth(Instant firstDay, ZoneId zone) {
    return RollupTier.MONTH.bucketFrom(RollupTier.DAY.startOf(firstDay, zone), zone);
  }
}
