package dev.stackroll.analytics.query.plan;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.model.BucketInterval;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.QueryPlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of the compared range that a query is really compared with. It is as much as has passed
 * of the query's own range, since against all of yesterday every morning would look like a slump.
 *
 * @param remarks says so if the stores cannot answer for exactly that much
 */
public record ComparisonCut(TimeRange range, QueryPlan remarks) {
  /** A cut that misses its place by less than this part of the range is only a notice. */
  private static final int HARMLESS_MISS_ONE_IN = 100;

  private static final String MOVED =
      "The compared range ends at %s instead of %s, since only whole rollup rows can answer there.";

  public static ComparisonCut of(ResolvedQuery query, TimeRange whole, AnalyticsRules rules) {
    return of(query, whole, rules, query.rawStandsInFrom(rules.retention()));
  }

  /** Gives the cut for when Elasticsearch cannot be read. */
  public static ComparisonCut withoutRawEvents(
      ResolvedQuery query, TimeRange whole, AnalyticsRules rules) {
    return of(query, whole, rules, TimeRange.LATEST);
  }

  private static ComparisonCut of(
      ResolvedQuery query, TimeRange whole, AnalyticsRules rules, Instant rawFrom) {
    Instant now = query.request().now().truncatedTo(ChronoUnit.MILLIS);
    // A range that ends now includes the current millisecond.
    boolean isOver = !query.range().end().isAfter(now.plusMillis(1));
    TimeRange exact = isOver ? whole : whole.until(counterpartOf(now, query, whole));
    if (exact.equals(whole) || !exact.end().isBefore(rawFrom)) {
      return new ComparisonCut(exact, QueryPlan.EMPTY);
    }
    TimeRange ofRows =
        finestRowsAtEndOf(exact, rules, now)
            .map(tier -> whole.until(nearestRowStart(exact.end(), tier, rules.zone())))
            .orElse(exact);
    return new ComparisonCut(ofRows, remarksOn(exact, ofRows));
  }

  /**
   * Whole days go by the calendar, so that a change of the clocks on an earlier day does not set
   * today's morning against a longer one. The rest is elapsed time.
   */
  private static Instant counterpartOf(Instant now, ResolvedQuery query, TimeRange compared) {
    ZoneId zone = query.zone();
    Instant start = query.range().start();
    if (now.isBefore(start)) {
      return compared.start();
    }
    long days = ChronoUnit.DAYS.between(clockAt(start, zone), now.atZone(zone).toLocalDateTime());
    Duration rest = Duration.between(daysAfter(start, days, zone), now);
    return Comparators.min(
        daysAfter(compared.start(), days, zone).plus(rest),
        daysAfter(compared.start(), days + 1, zone));
  }

  private static Instant daysAfter(Instant time, long days, ZoneId zone) {
    return days == 0 ? time : clockAt(time, zone).plusDays(days).atZone(zone).toInstant();
  }

  /** A day whose midnight the clocks skip still counts as starting at 00:00. */
  private static LocalDateTime clockAt(Instant time, ZoneId zone) {
    LocalDate date = LocalDate.ofInstant(time, zone);
    return date.atStartOfDay(zone).toInstant().equals(time)
        ? date.atStartOfDay()
        : LocalDateTime.ofInstant(time, zone);
  }

  /** Hour rows follow UTC, so in a zone such as India's they cannot go on where day rows stop. */
  private static Optional<RollupTier> finestRowsAtEndOf(
      TimeRange range, AnalyticsRules rules, Instant now) {
    ZoneId zone = rules.zone();
    Instant midnight = BucketInterval.of(RollupTier.DAY).bucketStart(range.end(), zone);
    boolean followsDayRows = range.start().isBefore(midnight);
    return Stream.of(RollupTier.MINUTE, RollupTier.HOUR, RollupTier.DAY)
        .filter(tier -> !range.end().isBefore(rules.retention().of(tier).completeFrom(now)))
        .filter(tier -> !followsDayRows || nearestRowStart(midnight, tier, zone).equals(midnight))
        .findFirst();
  }

  private static Instant nearestRowStart(Instant time, RollupTier tier, ZoneId zone) {
    Instant before = tier.startOf(tier.bucketOf(time, zone), zone);
    Instant after = tier.startOf(tier.bucketFrom(time, zone), zone);
    boolean isNearerBefore =
        Duration.between(before, time).compareTo(Duration.between(time, after)) < 0;
    return isNearerBefore ? before : after;
  }

  private static QueryPlan remarksOn(TimeRange exact, TimeRange ofRows) {
    Duration miss = Duration.between(exact.end(), ofRows.end()).abs();
    Duration harmless =
        Duration.between(exact.start(), exact.end()).dividedBy(HARMLESS_MISS_ONE_IN);
    if (miss.isZero()) {
      return QueryPlan.EMPTY;
    }
    String remark = MOVED.formatted(ofRows.end(), exact.end());
    return miss.compareTo(harmless) < 0 ? QueryPlan.ofNotice(remark) : QueryPlan.ofWarning(remark);
  }
}
