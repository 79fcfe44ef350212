package dev.stackroll.analytics.query;

import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.rollup.analytics.ValueSums;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Reads a sub-query from both stores, side by side.
 *
 * @param spare dimensions that a definition may have beside those of the sub-query
 */
record SubQueries(QueryContext context, AnalyticsQuery.Source asked, List<String> spare) {
  /** The cells are by group, and then by position. */
  record Read(Map<Group, Map<Integer, Cell>> cells, QueryPlan plan) {
    Read with(QueryPlan remarks) {
      return new Read(cells, QueryPlan.of(List.of(plan, remarks)));
    }
  }

  /** {@code named} picks the groups that are wanted, and has no say in the plan. */
  Future<Read> read(SubQuery whole, Criterion named) {
    if (whole.needsRawEvents() && asked == AnalyticsQuery.Source.ROLLUPS) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "Only raw events can give segments, percentiles, histograms, first, last, distinct,"
              + " $session and sessions with errors. Set source to auto.");
    }
    return read(whole, named, whole.needsRawEvents() ? AnalyticsQuery.Source.RAW : asked);
  }

  private Future<Read> read(SubQuery whole, Criterion named, AnalyticsQuery.Source source) {
    Run run = context.run();
    SubQuery query = whole.narrowed(named);
    var tally = new Tally(query, run);
    return run.compute(() -> new Planner(context.rules(), context.now(), source, whole).plan(spare))
        .compose(
            cover ->
                Future.all(rollups(query, cover, tally), raw(query, cover, tally))
                    .compose(added -> run.compute(() -> new Read(tally.finish(), cover.plan()))))
        .compose(
            read ->
                query.valueNames().isEmpty() || source == AnalyticsQuery.Source.RAW
                    ? Future.succeededFuture(read)
                    : run.compute(tally::lostValue)
                        .compose(
                            lost ->
                                lost.isEmpty()
                                    ? Future.succeededFuture(read)
                                    : recover(lost.get(), read, whole, named)));
  }

  /** Only raw events know of a value that found no room in a row. */
  private Future<Read> recover(String valueName, Read incomplete, SubQuery whole, Criterion named) {
    List<String> remark =
        List.of(
            "Rollup rows hold only %d values, and had no room for %s."
                .formatted(ValueSums.MAX_NAMES, Text.quoted(valueName)));
    return asked == AnalyticsQuery.Source.ROLLUPS
        ? Future.succeededFuture(
            incomplete.with(new QueryPlan(List.of(), List.of(), remark, List.of())))
        : read(whole, named, AnalyticsQuery.Source.RAW)
            .map(raw -> raw.with(new QueryPlan(List.of(), List.of(), List.of(), remark)));
  }

  private Future<?> rollups(SubQuery query, Cover cover, Tally tally) {
    if (cover.pieces().stream().allMatch(piece -> piece.tier() == null)) {
      return Future.succeededFuture();
    }
    // Ceilings are the one long sum, and the rows shown are read again, so halves can run at once.
    List<RowStatement.Share> shares =
        query.visitors() == SubQuery.Visitors.CEILING && cover.index() == null
            ? List.of(RowStatement.Share.LOWER_KEYS, RowStatement.Share.UPPER_KEYS)
            : List.of(RowStatement.Share.ALL);
    return Future.all(shares.stream().map(share -> rows(query, cover, share, tally)).toList());
  }

  private Future<Void> rows(SubQuery query, Cover cover, RowStatement.Share share, Tally tally) {
    ZoneId zone = context.rules().zone();
    return context
        .run()
        .compute(() -> new RowStatement(context.projectId(), zone, query, cover, share))
        .compose(
            statement ->
                new RollupRead(context.run(), zone, query, statement, tally)
                    .from(context.database()));
  }

  private Future<?> raw(SubQuery query, Cover cover, Tally tally) {
    List<TimeRange> ranges = cover.rangesOf(null);
    return ranges.isEmpty()
        ? Future.succeededFuture()
        : Future.all(
            Pass.of(query).stream()
                .map(pass -> new RawRead(context, query, pass, tally).over(ranges))
                .toList());
  }
}
