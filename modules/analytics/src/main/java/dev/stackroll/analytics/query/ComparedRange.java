package dev.stackroll.analytics.query;

import com.google.common.collect.Comparators;
import dev.stackroll.filter.TimeParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.model.bus.AnalyticsQuery;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** Finds the range that a query is compared with. */
final class ComparedRange {
  /** These are so many days even when they happen to make a month. */
  private static final java.util.regex.Pattern DAY_COUNT =
      java.util.regex.Pattern.compile("\\d+[dD]");

  private ComparedRange() {}

  static TimeRange of(AnalyticsQuery query, TimeRange range, ZoneId zone) {
    ChronoUnit unit = unitOf(range, zone, DAY_COUNT.matcher(query.time().strip()).matches());
    LocalDate first = Interval.dateOf(range.start(), zone);
    LocalDate past = Interval.dateOf(range.end(), zone);
    TimeRange compared =
        switch (Text.lower(query.compare()).replaceAll("[ _]", "-")) {
          case "previous-period" ->
              unit.isDateBased()
                  ? days(first.minus(unit.between(first, past), unit), first, zone)
                  : new TimeRange(
                      range.start().minus(Duration.between(range.start(), range.end())),
                      range.start());
          case "previous-year" ->
              switch (unit) {
                case MONTHS -> days(first.minusYears(1), past.minusYears(1), zone);
                // By the last day, or a range that ends on 28 February of a leap year would lose
                // it.
                case DAYS ->
                    days(first.minusYears(1), past.minusDays(1).minusYears(1).plusDays(1), zone);
                default -> {
                  Instant start = yearBefore(range.start(), zone);
                  Instant end = yearBefore(range.end(), zone);
                  yield new TimeRange(
                      start,
                      end.isAfter(start)
                          ? end
                          : start.plus(Duration.between(range.start(), range.end())));
                }
              };
          default -> named(query, zone);
        };
    return new TimeRange(
        Comparators.max(compared.start(), TimeRange.EARLIEST),
        Comparators.max(compared.end(), TimeRange.EARLIEST));
  }

  /** The longest unit that the range is a whole number of. */
  private static ChronoUnit unitOf(TimeRange range, ZoneId zone, boolean countedInDays) {
    if (!isWhole(range, Tier.DAY, zone)) {
      return ChronoUnit.MILLIS;
    }
    return !countedInDays && isWhole(range, Tier.MONTH, zone) ? ChronoUnit.MONTHS : ChronoUnit.DAYS;
  }

  private static boolean isWhole(TimeRange range, Tier tier, ZoneId zone) {
    return range.start().isBefore(range.end())
        && Stream.of(range.start(), range.end())
            .allMatch(end -> Interval.of(tier).floor(end, zone).equals(end));
  }

  private static TimeRange days(LocalDate first, LocalDate past, ZoneId zone) {
    return new TimeRange(first.atStartOfDay(zone).toInstant(), past.atStartOfDay(zone).toInstant());
  }

  private static Instant yearBefore(Instant time, ZoneId zone) {
    return time.atZone(zone).minusYears(1).toInstant();
  }

  private static TimeRange named(AnalyticsQuery query, ZoneId zone) {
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
