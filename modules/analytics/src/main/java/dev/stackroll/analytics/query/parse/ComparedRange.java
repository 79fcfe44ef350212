package dev.stackroll.analytics.query.parse;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.model.BucketInterval;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.AnalyticsQuery;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the range that a query is compared with. */
record ComparedRange(TimeRange range, ZoneId zone) {
  /** A time such as {@code 30d} is compared by days, even when they happen to make a month. */
  private static final Pattern DAY_COUNT = Pattern.compile("\\d+[dD]");

  TimeRange of(AnalyticsQuery query) {
    ChronoUnit unit = unitOf(DAY_COUNT.matcher(query.time().strip()).matches());
    LocalDate first = BucketInterval.dateOf(range.start(), zone);
    LocalDate dayAfter = BucketInterval.dateOf(range.end(), zone);
    TimeRange compared =
        switch (Text.lower(query.compare()).replaceAll("[ _]", "-")) {
          case "previous-period" ->
              unit.isDateBased()
                  ? days(first.minus(unit.between(first, dayAfter), unit), first)
                  : new TimeRange(
                      range.start().minus(Duration.between(range.start(), range.end())),
                      range.start());
          case "previous-year" -> yearBefore(unit, range.contains(query.now()));
          default -> explicitRange(query);
        };
    return new TimeRange(
        Comparators.max(compared.start(), TimeRange.EARLIEST),
        Comparators.max(compared.end(), TimeRange.EARLIEST));
  }

  /** Finds the longest unit that the range is a whole number of. */
  private ChronoUnit unitOf(boolean countedInDays) {
    if (!isAlignedTo(RollupTier.DAY)) {
      return ChronoUnit.MILLIS;
    }
    return !countedInDays && isAlignedTo(RollupTier.MONTH) ? ChronoUnit.MONTHS : ChronoUnit.DAYS;
  }

  private boolean isAlignedTo(RollupTier tier) {
    return range.start().isBefore(range.end())
        && Stream.of(range.start(), range.end())
            .allMatch(end -> BucketInterval.of(tier).bucketStart(end, zone).equals(end));
  }

  private TimeRange days(LocalDate first, LocalDate dayAfter) {
    return new TimeRange(
        first.atStartOfDay(zone).toInstant(), dayAfter.atStartOfDay(zone).toInstant());
  }

  /**
   * A range that is over meets the same dates. One that runs up to the present meets as many days,
   * or a leap day would look like a change in the traffic.
   */
  private TimeRange yearBefore(ChronoUnit unit, boolean keepsLength) {
    LocalDate first = BucketInterval.dateOf(range.start(), zone);
    LocalDate dayAfter = BucketInterval.dateOf(range.end(), zone);
    LocalDate earlierFirst = first.minusYears(1);
    if (unit == ChronoUnit.MONTHS) {
      return days(earlierFirst, dayAfter.minusYears(1));
    }
    if (unit == ChronoUnit.DAYS) {
      // Shifting the end, not the last day, would lose 28 February in a leap year.
      return keepsLength
          ? days(earlierFirst, earlierFirst.plusDays(unit.between(first, dayAfter)))
          : days(earlierFirst, dayAfter.minusDays(1).minusYears(1).plusDays(1));
    }
    Instant start = range.start().atZone(zone).minusYears(1).toInstant();
    Instant end = range.end().atZone(zone).minusYears(1).toInstant();
    Duration length = Duration.between(range.start(), range.end());
    return new TimeRange(start, keepsLength || !end.isAfter(start) ? start.plus(length) : end);
  }

  private TimeRange explicitRange(AnalyticsQuery query) {
    try {
      return TimeParser.range(query.compare(), query.now(), zone);
    } catch (Problem unreadable) {
      throw new Problem(
          Problem.Code.INVALID_TIME,
          "compare takes previous-period, previous-year or a time. " + unreadable.getMessage(),
          unreadable);
    }
  }
}
