package dev.stackroll.search.query.stats;

import static dev.stackroll.search.query.selection.StackFigure.FIRST_OCCURRENCE;
import static dev.stackroll.search.query.selection.StackFigure.LAST_OCCURRENCE;

import dev.stackroll.filter.FilterLimits;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.ReadSelection;
import dev.stackroll.model.query.StackStats;
import dev.stackroll.rollup.coverage.CoverageByRowKind;
import dev.stackroll.rollup.coverage.RowCoverage;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.query.EsqlRunner;
import dev.stackroll.search.query.selection.EventSelection;
import dev.stackroll.search.query.selection.ReadScope;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The time that a chart of some events covers, and its buckets.
 *
 * @param range the requested range with its open ends closed; empty if it has one and no event
 * @param events narrowed to that range, so that an event that arrives after an open end was closed
 *     does not land in an outer bucket
 */
record ChartFrame(
    TimeRange requested, TimeRange range, ChartBuckets buckets, EventSelection events) {
  static Future<ChartFrame> find(
      EsqlRunner esql, ReadScope readScope, FilterLimits limits, ReadSelection request) {
    TimeRange requested = TimeParser.range(request.time(), request.now(), request.zone());
    EventSelection events =
        EventSelection.parse(esql.names(), readScope, request, requested, request.now(), limits);
    return events
        .findRowCoverage()
        .map(CoverageByRowKind::stackRowsInElasticsearch)
        .compose(
            coverage ->
                closeOpenEnds(esql, events.tiledWith(coverage), requested)
                    .map(range -> of(requested, range, request.zone(), events, coverage)));
  }

  boolean isEmpty() {
    return range.start().equals(range.end());
  }

  /** Gives each event the number of its bucket, in the column {@code slot}. */
  EsqlStatement addSlots(EsqlStatement from) {
    return from.pipe("EVAL slot = %s", buckets.numberOf("date", from));
  }

  /** Gives the test of a stack that makes it count as new. */
  Condition newStacks() {
    return events.stacksNewIn(requested);
  }

  /** The two functions give a bucket's figures by its number. */
  StackStats toStats(
      long stacks, long newStacks, IntToLongFunction eventsAt, IntToLongFunction stacksAt) {
    List<StackStats.Bucket> chart = new ArrayList<>();
    for (Instant start : buckets.starts()) {
      int slot = chart.size();
      chart.add(
          new StackStats.Bucket(start, eventsAt.applyAsLong(slot), stacksAt.applyAsLong(slot)));
    }
    long total = chart.stream().mapToLong(StackStats.Bucket::events).sum();
    return new StackStats(total, stacks, newStacks, buckets.interval(), chart);
  }

  private static ChartFrame of(
      TimeRange requested,
      TimeRange range,
      ZoneId zone,
      EventSelection events,
      RowCoverage coverage) {
    ChartBuckets buckets = ChartBuckets.covering(range, zone);
    EventSelection inRange = events.untiledWithin(range).tiledWith(coverage, buckets.starts());
    return new ChartFrame(requested, range, buckets, inRange);
  }

  /** Moves each open end of the range to the outermost event. */
  private static Future<TimeRange> closeOpenEnds(
      EsqlRunner esql, EventSelection events, TimeRange range) {
    boolean openStart = range.start().equals(TimeRange.EARLIEST);
    boolean openEnd = range.end().equals(TimeRange.LATEST);
    if (!openStart && !openEnd) {
      return Future.succeededFuture(range);
    }
    String first = events.aggregateOf(FIRST_OCCURRENCE);
    String last = events.aggregateOf(LAST_OCCURRENCE);
    return esql.run(events.fromCandidates().pipe("STATS %s, %s", first, last).pipe("LIMIT 1"))
        .map(rows -> rows.get(0))
        .map(
            row ->
                row.has(FIRST_OCCURRENCE.column())
                    ? new TimeRange(
                        openStart ? row.date(FIRST_OCCURRENCE.column()) : range.start(),
                        openEnd ? row.date(LAST_OCCURRENCE.column()).plusMillis(1) : range.end())
                    : new TimeRange(TimeRange.EARLIEST, TimeRange.EARLIEST));
  }
}
