package dev.stackroll.search.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.Coverages;
import dev.stackroll.search.condition.Statement;
import io.vertx.core.Future;
import java.time.ZoneId;

/**
 * The time that a chart of some events covers, and its buckets.
 *
 * @param range empty if it was open and holds no event
 * @param matching the events in that range, since one that came after it was closed must not land
 *     in an outer bucket
 */
record ChartFrame(TimeRange range, ChartBuckets buckets, EventSelection matching) {
  /** An open end of the range closes at the outermost event. */
  static Future<ChartFrame> of(
      Engine engine, EventSelection selected, TimeRange asked, ZoneId zone) {
    return selected
        .coverage()
        .map(Coverages::copies)
        .compose(
            coverage ->
                closed(engine, selected.tiled(coverage), asked)
                    .map(
                        range -> {
                          ChartBuckets buckets = ChartBuckets.covering(range, zone);
                          return new ChartFrame(
                              range,
                              buckets,
                              selected.rawWithin(range).tiled(coverage, buckets.starts()));
                        }));
  }

  boolean isEmpty() {
    return range.start().equals(range.end());
  }

  /** Gives each event the number of its bucket, as {@code slot}. */
  Statement withSlots(Statement events) {
    return events.pipe("EVAL slot = %s", buckets.numberOf("date", events));
  }

  private static Future<TimeRange> closed(Engine engine, EventSelection selected, TimeRange range) {
    boolean openStart = range.start().equals(TimeRange.EARLIEST);
    boolean openEnd = range.end().equals(TimeRange.LATEST);
    if (!openStart && !openEnd) {
      return Future.succeededFuture(range);
    }
    return engine
        .run(
            selected
                .candidates()
                .pipe(
                    "STATS %s, %s",
                    selected.item(Metric.FIRST_OCCURRENCE), selected.item(Metric.LAST_OCCURRENCE))
                .pipe("LIMIT 1"))
        .map(rows -> rows.get(0))
        .map(
            row ->
                row.has(Metric.FIRST_OCCURRENCE.column())
                    ? new TimeRange(
                        openStart ? row.date(Metric.FIRST_OCCURRENCE.column()) : range.start(),
                        openEnd
                            ? row.date(Metric.LAST_OCCURRENCE.column()).plusMillis(1)
                            : range.end())
                    : new TimeRange(TimeRange.EARLIEST, TimeRange.EARLIEST));
  }
}
