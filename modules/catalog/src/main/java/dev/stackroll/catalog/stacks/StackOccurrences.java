package dev.stackroll.catalog.stacks;

import static java.time.ZoneOffset.UTC;

import dev.stackroll.model.Keyed;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import dev.stackroll.postgres.Database;
import dev.stackroll.postgres.Sql;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** Reads a stack's hourly and daily rollup rows. */
public record StackOccurrences(Database database) {
  /** The width of a row. Days are those of the project's zone. */
  public enum Interval implements Keyed {
    HOUR,
    DAY
  }

  /** The events of one whole hour or day; {@code total} adds up their counts. */
  public record Bucket(
      Instant start, long total, Instant firstOccurrence, Instant lastOccurrence) {}

  /** This is more than a year of hours, in a reply of about a megabyte. */
  public static final int MAX_BUCKETS = 10_000;

  private static final String SELECT =
      """
      SELECT bucket, total, first_occurrence, last_occurrence FROM stack_rollups
      WHERE stack_id = $1 AND granularity = $2 AND bucket BETWEEN $3 AND $4
      ORDER BY bucket LIMIT $5
      """;

  /** Lists the buckets that overlap the range and hold an event, oldest first. */
  public Future<List<Bucket>> read(
      String stackId, Interval interval, TimeRange range, ZoneId projectZone) {
    if (range.start().equals(range.end())) {
      return Future.succeededFuture(List.of());
    }
    // Events are dated to the millisecond.
    Instant last = range.end().minusMillis(1);
    Instant from =
        interval == Interval.DAY
            ? dayBucketOf(range.start(), projectZone)
            : range.start().minus(Duration.ofHours(1)).plusMillis(1);
    Instant to = interval == Interval.DAY ? dayBucketOf(last, projectZone) : last;
    return database
        .query(
            SELECT,
            Tuple.of(stackId, interval.key(), Sql.time(from), Sql.time(to), MAX_BUCKETS + 1L),
            row -> bucket(row, interval, projectZone))
        .map(StackOccurrences::requireWithinLimit);
  }

  private static Instant dayBucketOf(Instant instant, ZoneId zone) {
    return LocalDate.ofInstant(instant, zone).atStartOfDay(UTC).toInstant();
  }

  private static Bucket bucket(Row row, Interval interval, ZoneId zone) {
    Instant stored = Sql.instant(row, "bucket");
    return new Bucket(
        interval == Interval.DAY
            ? LocalDate.ofInstant(stored, UTC).atStartOfDay(zone).toInstant()
            : stored,
        row.getLong("total"),
        Sql.instant(row, "first_occurrence"),
        Sql.instant(row, "last_occurrence"));
  }

  private static List<Bucket> requireWithinLimit(List<Bucket> buckets) {
    if (buckets.size() > MAX_BUCKETS) {
      throw new Problem(
          Problem.Code.INVALID_TIME,
          "The range holds more than %d buckets. Ask for a shorter time, or a wider interval."
              .formatted(MAX_BUCKETS));
    }
    return buckets;
  }
}
