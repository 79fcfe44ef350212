package dev.stackroll.analytics.query.model;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.RollupTier;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The width of a query's time buckets. Minutes and hours align to UTC, and the others follow the
 * query's zone.
 *
 * @param count above 1 only for minutes
 */
public record BucketInterval(ChronoUnit unit, long count) {
  private static final Pattern MULTIPLE = Pattern.compile("([1-9]\\d{0,5})([mh])");
  private static final int MINUTES_PER_HOUR = 60;

  public static BucketInterval parse(String text) {
    Matcher multiple = MULTIPLE.matcher(text);
    if (multiple.matches()) {
      return new BucketInterval(
          ChronoUnit.MINUTES,
          Long.parseLong(multiple.group(1))
              * (multiple.group(2).equals("h") ? MINUTES_PER_HOUR : 1));
    }
    return switch (Text.lower(text)) {
      case "minute" -> of(RollupTier.MINUTE);
      case "hour" -> of(RollupTier.HOUR);
      case "day" -> of(RollupTier.DAY);
      case "week" -> new BucketInterval(ChronoUnit.WEEKS, 1);
      case "month" -> of(RollupTier.MONTH);
      case "year" -> new BucketInterval(ChronoUnit.YEARS, 1);
      default ->
          throw invalid(
              "The interval %s is unknown. Use minute, hour, day, week, month, year, or a multiple such as 5m or 6h.",
              Text.quoted(text));
    };
  }

  public static BucketInterval of(RollupTier tier) {
    return switch (tier) {
      case MINUTE -> new BucketInterval(ChronoUnit.MINUTES, 1);
      case HOUR -> new BucketInterval(ChronoUnit.MINUTES, MINUTES_PER_HOUR);
      case DAY -> new BucketInterval(ChronoUnit.DAYS, 1);
      case MONTH -> new BucketInterval(ChronoUnit.MONTHS, 1);
    };
  }

  /** Gives the date of the day row that would hold the time. */
  public static LocalDate dateOf(Instant time, ZoneId zone) {
    return LocalDate.ofInstant(RollupTier.DAY.bucketOf(time, zone), ZoneOffset.UTC);
  }

  boolean isLocal() {
    return unit.isDateBased();
  }

  boolean isWholeMonths() {
    return unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS;
  }

  /** Gives the length of a bucket in which the clocks do not change. Months and years have none. */
  long millis() {
    return unit.getDuration().toMillis() * count;
  }

  public Instant bucketStart(Instant time, ZoneId zone) {
    return isLocal()
        ? firstDate(time, zone).atStartOfDay(zone).toInstant()
        : Instant.ofEpochMilli(Math.floorDiv(time.toEpochMilli(), millis()) * millis());
  }

  public Instant nextBucketStart(Instant time, ZoneId zone) {
    return isLocal()
        ? firstDate(time, zone).plus(1, unit).atStartOfDay(zone).toInstant()
        : bucketStart(time, zone).plusMillis(millis());
  }

  private LocalDate firstDate(Instant time, ZoneId zone) {
    LocalDate date = dateOf(time, zone);
    return switch (unit) {
      case WEEKS -> date.with(DayOfWeek.MONDAY);
      case MONTHS -> date.withDayOfMonth(1);
      case YEARS -> date.withDayOfYear(1);
      default -> date;
    };
  }
}
