package dev.stackroll.search.query.stats;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.EsqlStatement;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The buckets of a chart: the narrowest round ones of which few enough cover a range. Those under a
 * day have a fixed width and count from a local midnight; longer ones follow the zone's calendar.
 *
 * @param interval their width, as an ISO 8601 duration
 * @param starts ascending; the first may lie before the range
 */
record ChartBuckets(String interval, List<Instant> starts) {
  static final int MAX_BUCKETS = 50;

  private static final List<Duration> FIXED_WIDTHS =
      Stream.of("1S", "5S", "15S", "1M", "5M", "15M", "30M", "1H", "3H", "6H", "12H")
          .map(width -> Duration.parse("PT" + width))
          .toList();

  /** The last width is enough for every date that can be stored. */
  private static final List<Period> CALENDAR_WIDTHS =
      Stream.of("1D", "7D", "1M", "3M", "1Y", "10Y", "100Y", "1000Y")
          .map(width -> Period.parse("P" + width))
          .toList();

  static ChartBuckets covering(TimeRange range, ZoneId zone) {
    LocalDate firstDay = LocalDate.ofInstant(range.start(), zone);
    Function<LocalDate, Instant> midnight = day -> day.atStartOfDay(zone).toInstant();
    Instant origin = midnight.apply(firstDay);
    return Stream.concat(
            FIXED_WIDTHS.stream().map(w -> of(w, range, fixedStarts(w, origin, range.start()))),
            CALENDAR_WIDTHS.stream().map(w -> of(w, range, firstDays(w, firstDay).map(midnight))))
        .filter(buckets -> buckets.starts.size() <= MAX_BUCKETS)
        .findFirst()
        .orElseThrow();
  }

  /**
   * Gives an ES|QL expression for the number of the bucket that holds a date. Each run of equally
   * wide buckets adds one term, which counts those of its buckets that have ended by that date.
   */
  String numberOf(String date, EsqlStatement statement) {
    String millis = "TO_LONG(" + date + ")";
    int last = starts.size() - 1;
    List<String> terms = new ArrayList<>(List.of("TO_LONG(0)"));
    int from = 0;
    for (int to = 1; to <= last; to++) {
      if (to == last || width(to) != width(from)) {
        String wholeBuckets =
            "(%s - %s) / %s"
                .formatted(millis, statement.bind(startMillis(from)), statement.bind(width(from)));
        terms.add(
            "LEAST(GREATEST(%s, TO_LONG(0)), TO_LONG(%d))".formatted(wholeBuckets, to - from));
        from = to;
      }
    }
    return String.join(" + ", terms);
  }

  private long width(int bucket) {
    return startMillis(bucket + 1) - startMillis(bucket);
  }

  private long startMillis(int bucket) {
    return starts.get(bucket).toEpochMilli();
  }

  private static ChartBuckets of(Object width, TimeRange range, Stream<Instant> starts) {
    // A day that its zone skipped starts when the next one does.
    return new ChartBuckets(
        width.toString(),
        starts.takeWhile(range.end()::isAfter).distinct().limit(MAX_BUCKETS + 1).toList());
  }

  private static Stream<Instant> fixedStarts(Duration width, Instant midnight, Instant start) {
    long wholeBuckets = Duration.between(midnight, start).dividedBy(width);
    return Stream.iterate(
        midnight.plus(width.multipliedBy(wholeBuckets)), each -> each.plus(width));
  }

  private static Stream<LocalDate> firstDays(Period width, LocalDate day) {
    LocalDate first = day;
    if (width.getYears() > 0) {
      first =
          LocalDate.ofYearDay(day.getYear() - Math.floorMod(day.getYear(), width.getYears()), 1);
    } else if (width.getMonths() > 0) {
      first = day.withDayOfMonth(1).minusMonths((day.getMonthValue() - 1) % width.getMonths());
    } else if (width.getDays() > 1) {
      first = day.with(DayOfWeek.MONDAY);
    }
    return Stream.iterate(first, each -> each.plus(width));
  }
}
