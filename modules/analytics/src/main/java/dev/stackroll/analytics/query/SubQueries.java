package dev.stackroll.analytics.query;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.rollup.analytics.ValueSums;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plans a sub-query, and reads its rollup rows and its raw events at the same time.
 *
 * @param spareDimensions those that a rollup definition may have beside the sub-query's own
 */
record SubQueries(
    QueryContext context, AnalyticsQuery.Source allowedSource, List<String> spareDimensions) {
  /** The cells are keyed by group, and then by position on the timeline. */
  record Read(Map<Group, Map<Integer, Cell>> cells, QueryPlan plan) {
    Read withRemarks(List<String> warnings, List<String> notices) {
      var remarks = new QueryPlan(List.of(), List.of(), warnings, notices);
      return new Read(cells, QueryPlan.of(List.of(plan, remarks)));
    }
  }

  /** {@code wantedGroups} narrows what is read, but has no say in the choice of sources. */
  Future<Read> read(SubQuery query, Criterion wantedGroups) {
    if (query.needsRawEvents() && allowedSource == AnalyticsQuery.Source.ROLLUPS) {
      throw invalid(
          "Only raw events can give segments, percentiles, histograms, first, last, distinct,"
              + " $session and sessions with errors. Set source to auto.");
    }
    return read(
        query, wantedGroups, query.needsRawEvents() ? AnalyticsQuery.Source.RAW : allowedSource);
  }

  /** Finds out who is in the segments. Their ids stay in Java, and never go to Elasticsearch. */
  Future<Members> readMembers(
      List<Question.ResolvedSegment> segments, TimeRange range, ZoneId zone) {
    return Future.all(segments.stream().map(each -> readIds(each, range, zone)).toList())
        .map(all -> new Members(all.list()));
  }

  private Future<Members.Matched> readIds(
      Question.ResolvedSegment segment, TimeRange range, ZoneId zone) {
    List<String> dimensions = segment.ids().subject().where().dimensions().toList();
    var timeline = new Timeline(range, zone, null, dimensions);
    SubQuery query =
        SubQuery.of(
            List.of(segment.ids()),
            Criterion.always(),
            List.of(),
            timeline,
            SubQuery.Visitors.UNWANTED,
            null);
    return read(query, Criterion.always())
        .map(read -> new Members.Matched(segment.segment(), idsIn(read), read.plan()));
  }

  private static LongHashSet idsIn(Read read) {
    Cell cell = read.cells().getOrDefault(Group.ALL, Map.of()).get(0);
    return cell != null && cell.gathered(new Statistic.Distinct()) instanceof Statistic.Keys keys
        ? keys.all
        : new LongHashSet();
  }

  private Future<Read> read(SubQuery query, Criterion wantedGroups, AnalyticsQuery.Source source) {
    Run run = context.run();
    SubQuery narrowed = query.narrowed(wantedGroups);
    var tally = new Tally(narrowed, run);
    Future<Read> firstRead =
        run.compute(
                () ->
                    new Planner(context.rules(), context.now(), source, query)
                        .plan(spareDimensions))
            .compose(cover -> readSources(narrowed, cover, tally));
    if (query.valueNames().isEmpty() || source == AnalyticsQuery.Source.RAW) {
      return firstRead;
    }
    return firstRead
        .compose(run.onWorker(read -> tally.lostValue()))
        .compose(
            lost ->
                lost.isEmpty()
                    ? firstRead
                    : recoverLostValue(lost.get(), firstRead.result(), query, wantedGroups));
  }

  /** Only raw events know of a value that found no room in a rollup row. */
  private Future<Read> recoverLostValue(
      String valueName, Read incomplete, SubQuery query, Criterion wantedGroups) {
    List<String> remark =
        List.of(
            "Rollup rows hold only %d values, and had no room for %s."
                .formatted(ValueSums.MAX_NAMES, Text.quoted(valueName)));
    return allowedSource == AnalyticsQuery.Source.ROLLUPS
        ? Future.succeededFuture(incomplete.withRemarks(remark, List.of()))
        : read(query, wantedGroups, AnalyticsQuery.Source.RAW)
            .map(raw -> raw.withRemarks(List.of(), remark));
  }

  private Future<Read> readSources(SubQuery query, Cover cover, Tally tally) {
    return Future.all(readRollupRows(query, cover, tally), readRawEvents(query, cover, tally))
        .compose(context.run().onWorker(both -> new Read(tally.finish(), cover.plan())));
  }

  private Future<?> readRollupRows(SubQuery query, Cover cover, Tally tally) {
    if (cover.pieces().stream().allMatch(piece -> piece.tier() == null)) {
      return Future.succeededFuture();
    }
    // Ceilings are the one long sum, and the rows shown are read again, so halves can run at once.
    Stream<RowStatement.Share> shares =
        query.visitors() == SubQuery.Visitors.CEILING && cover.index() == null
            ? Stream.of(RowStatement.Share.LOWER_KEYS, RowStatement.Share.UPPER_KEYS)
            : Stream.of(RowStatement.Share.ALL);
    return Future.all(shares.map(share -> readShare(query, cover, share, tally)).toList());
  }

  private Future<Void> readShare(
      SubQuery query, Cover cover, RowStatement.Share share, Tally tally) {
    Run run = context.run();
    ZoneId zone = context.rules().zone();
    return run.compute(() -> new RowStatement(context.projectId(), zone, query, cover, share))
        .map(statement -> new RollupRead(run, zone, query, statement, tally))
        .compose(reader -> context.database().transaction(reader::read));
  }

  private Future<?> readRawEvents(SubQuery query, Cover cover, Tally tally) {
    List<TimeRange> ranges = cover.rangesOf(null);
    List<Pass> scans = ranges.isEmpty() ? List.of() : Pass.of(query);
    return Future.all(
        scans.stream().map(pass -> new RawRead(context, query, pass, tally).over(ranges)).toList());
  }
}
