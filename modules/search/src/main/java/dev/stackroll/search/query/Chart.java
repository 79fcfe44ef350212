package dev.stackroll.search.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.ZoneId;

/**
 * The time that a chart of some events covers, and its buckets.
 *
 * @param range empty if it was open and holds no event
 */
record Chart(TimeRange range, Buckets buckets) {
  /** An open end of the range closes at the outermost event. */
  static Future<Chart> of(Engine engine, Matching matching, TimeRange asked, ZoneId zone) {
    return closed(engine, matching, asked)
        .map(range -> new Chart(range, Buckets.covering(range, zone)));
  }

  boolean isEmpty() {
    return range.start().equals(range.end());
  }

  /**
   * The matching events, summed as {@code events} by a group's keys and their bucket's {@code
   * slot}.
   */
  Statement sumsBySlot(Statement events, String keys) {
    return events
        .pipe("EVAL slot = %s", buckets.numberOf("date", events))
        .pipe("STATS events = SUM(count) BY %s, slot", keys);
  }

  /** An event that arrived after the range was closed must not land in an outer bucket. */
  Matching narrow(Matching matching) {
    return matching.narrowedBy(Matching.within(EventColumns.DATE, range));
  }

  private static Future<TimeRange> closed(Engine engine, Matching matching, TimeRange range) {
    boolean openStart = range.start().equals(TimeRange.EARLIEST);
    boolean openEnd = range.end().equals(TimeRange.LATEST);
    if (!openStart && !openEnd) {
      return Future.succeededFuture(range);
    }
    return engine
        .run(
            matching
                .candidates()
                .pipe("STATS earliest = MIN(date), latest = MAX(date)")
                .pipe("LIMIT 1"))
        .map(rows -> rows.get(0))
        .map(
            row ->
                row.has("earliest")
                    ? new TimeRange(
                        openStart ? row.date("earliest") : range.start(),
                        openEnd ? row.date("latest").plusMillis(1) : range.end())
                    : new TimeRange(TimeRange.EARLIEST, TimeRange.EARLIEST));
  }
}
