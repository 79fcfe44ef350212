package dev.stackroll.analytics.query.execute;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.plan.EventHistory;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SourcePlanner;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.raw.RawEventReader;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.analytics.query.rollup.EventHistoryReader;
import dev.stackroll.analytics.query.rollup.RollupRowReader;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.query.AnalyticsQuery.Source;
import dev.stackroll.rollup.measures.ValueSums;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Plans a sub-query, and reads its rollup rows and its raw events at the same time. */
public final class SubQueryReader {
  private final QueryContext context;
  private final Source allowedSource;
  private final List<String> spareDimensions;
  private final RawEventReader rawEvents;

  /** A rollup definition may have the spare dimensions beside a sub-query's own. */
  public SubQueryReader(QueryContext context, Source allowedSource, List<String> spareDimensions) {
    this.context = context;
    this.allowedSource = allowedSource;
    this.spareDimensions = spareDimensions;
    rawEvents = new RawEventReader(context, spareDimensions);
  }

  /** {@code wantedGroups} narrows what is read, but has no say in the choice of sources. */
  Future<SubQueryRead> read(SubQuery query, DimensionFilter wantedGroups) {
    if (query.needsRawEvents() && allowedSource == Source.ROLLUPS) {
      throw invalid(
          "Only raw events can give segments, percentiles, histograms, first, last, distinct,"
              + " $session and sessions with errors. Set source to auto.");
    }
    return read(query, wantedGroups, query.needsRawEvents() ? Source.RAW : allowedSource);
  }

  private Future<SubQueryRead> read(SubQuery query, DimensionFilter wantedGroups, Source source) {
    Function<TimeRange, Future<SubQueryRead>> readPreferringRaw =
        time ->
            plan(query, source, time).compose(sources -> readSources(query, wantedGroups, sources));
    var unknownCurrencies = new UnknownCurrencies(context, query.event(), source);
    return readPreferringRaw
        .apply(TimeRange.NONE)
        .compose(read -> unknownCurrencies.resolve(read, readPreferringRaw))
        .compose(
            read ->
                read.lostValue() == null
                    ? Future.succeededFuture(read)
                    : recoverLostValue(read.lostValue(), read, query, wantedGroups, source));
  }

  /** The events' history costs a statement, so only a plan that would warn asks for it. */
  private Future<SourcePlan> plan(SubQuery query, Source source, TimeRange preferRawDuring) {
    Function<EventHistory, Future<SourcePlan>> planWith =
        context
            .budget()
            .onWorker(
                history ->
                    new SourcePlanner(context.rules(), context.now(), source, query, history)
                        .plan(spareDimensions, preferRawDuring));
    var histories = new EventHistoryReader(context, query.timeline().range());
    return planWith
        .apply(EventHistory.UNKNOWN)
        .compose(
            sources ->
                sources.plan().isComplete()
                    ? Future.succeededFuture(sources)
                    : histories.read(SourcePlanner.subjectsOf(query)).compose(planWith));
  }

  /** Only raw events know of a value that found no room in a rollup row. */
  private Future<SubQueryRead> recoverLostValue(
      String valueName,
      SubQueryRead incomplete,
      SubQuery query,
      DimensionFilter wantedGroups,
      Source source) {
    if (source == Source.RAW) {
      throw invalid(
          "A row passes the limit of %d sums of values and currencies. Ask for fewer values, or filter by %s.",
          ValueSums.MAX_SUMS, EventCurrency.DIMENSION);
    }
    String remark =
        "Rollup rows hold only %d sums of values and currencies, and had no room for %s."
            .formatted(ValueSums.MAX_SUMS, Text.quoted(valueName));
    return source == Source.ROLLUPS
        ? Future.succeededFuture(incomplete.withWarning(remark))
        : read(query, wantedGroups, Source.RAW).map(raw -> raw.withNotice(remark));
  }

  private Future<SubQueryRead> readSources(
      SubQuery query, DimensionFilter wantedGroups, SourcePlan sources) {
    SubQuery narrowed = query.narrowed(wantedGroups);
    var collector = new CellCollector(narrowed, context.budget());
    Future<?> raw = rawEvents.read(query, sources, wantedGroups, collector);
    return Future.all(RollupRowReader.readAll(context, narrowed, sources, collector), raw)
        .compose(context.budget().onWorker(both -> SubQueryRead.of(collector, sources.plan())));
  }
}
