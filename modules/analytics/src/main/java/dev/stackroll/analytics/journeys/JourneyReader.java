package dev.stackroll.analytics.journeys;

import static java.util.stream.Collectors.joining;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.execute.SubQueryReader;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.analytics.query.plan.EventHistory;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SourcePlanner;
import dev.stackroll.analytics.query.raw.PackedLine;
import dev.stackroll.analytics.query.raw.RangeSplitter;
import dev.stackroll.analytics.query.raw.RawEventFilter;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.analytics.query.rollup.EventHistoryReader;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.query.Segment;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Streams the raw events that match any of some subjects, visitor by visitor. Each visitor's events
 * come in order of time and then of arrival. It holds only two portions at a time, however many
 * events there are.
 */
final class JourneyReader {
  /** So many lines take a few MB, if they have no dimensions. */
  private static final int EVENTS_PER_PORTION = 100_000;

  private static final int EVENT_BYTES = 200;

  /** This matches every tracked event. */
  static final MetricSubject ANY_TRACKED = new MetricSubject("", DimensionFilter.always());

  /** Receives the events. It is called by one thread at a time. */
  interface Listener {
    void onEvent(JourneyEvent event);

    void onEndOfVisitor();
  }

  /** Says whether an event itself must lie in the range, or the start of its session. */
  enum Extent {
    EVENTS,
    SESSION_STARTS
  }

  private final QueryContext context;
  private final QueryResolver resolver;
  private final ZoneId zone;
  private final TimeRange range;
  private final DimensionFilter filter;
  private final List<MetricSubject> subjects;
  private final JourneyEventLines lines;
  private long currentVisitor;

  /** The filter applies to every subject, of which there are at most 64. */
  JourneyReader(
      QueryContext context,
      TimeRange range,
      ZoneId zone,
      DimensionFilter filter,
      List<MetricSubject> subjects,
      List<String> dimensions) {
    this.context = context;
    resolver = QueryResolver.of(context);
    this.zone = zone;
    this.range = range;
    this.filter = filter;
    this.subjects = subjects;
    var timeline = new Timeline(range, zone, null, List.of());
    lines = new JourneyEventLines(filter, subjects, dimensions, timeline);
  }

  /** Gives the listener the events of those who are in all of the segments. */
  Future<QueryPlan> read(Extent extent, List<Segment> segments, Listener listener) {
    return read(extent, segments, listener, subjects.size());
  }

  /**
   * Only the first {@code essential} subjects must be complete. The others are read as far as they
   * are kept, and take no time away.
   */
  Future<QueryPlan> read(Extent extent, List<Segment> segments, Listener listener, int essential) {
    var subQueries = new SubQueryReader(context, AnalyticsQuery.Source.RAW, List.of());
    Future<List<String>> expired = findExpiredEvents(subjects.subList(0, essential));
    Future<SegmentMembers> members =
        context
            .budget()
            .compute(() -> resolver.segments(segments))
            .compose(resolved -> subQueries.readMembers(resolved, range, zone));
    return Future.all(expired, members)
        .compose(both -> readKeptTime(extent, expired.result(), members.result(), listener));
  }

  /** Names the events of which some may have expired in the range. */
  private Future<List<String>> findExpiredEvents(List<MetricSubject> among) {
    Retention retention = context.rules().retention();
    BiPredicate<EventHistory, MetricSubject> mayLack =
        (history, subject) -> history.mayLackRawEvents(subject, range, retention, context.now());
    // Page views stand for any tracked event, since their rows count every session.
    List<MetricSubject> inDoubt =
        among.stream()
            .filter(each -> !each.event().isEmpty() && mayLack.test(EventHistory.UNKNOWN, each))
            .toList();
    return new EventHistoryReader(context, range)
        .read(inDoubt)
        .map(
            history ->
                inDoubt.stream()
                    .filter(each -> mayLack.test(history, each))
                    .map(MetricSubject::event)
                    .toList());
  }

  /** A journey that lacks some of its events would mislead, so their time is left out for all. */
  private Future<QueryPlan> readKeptTime(
      Extent extent, List<String> expired, SegmentMembers members, Listener listener) {
    List<String> events = Stream.concat(expired.stream(), members.incompleteEvents()).toList();
    Retention retention = context.rules().retention();
    TimeRange kept = range.from(retention.rawCutoff(events.stream(), context.now()));
    TimeRange complete = range.from(retention.rawCompleteFrom(events.stream(), context.now()));
    return readEvents(documents(extent, kept), members, listener)
        .compose(
            context
                .budget()
                .onWorker(
                    read -> {
                      switchVisitor(0, listener);
                      return QueryPlan.of(List.of(plan(kept, complete, events), members.plan()));
                    }));
  }

  private Condition documents(Extent extent, TimeRange within) {
    Column time = extent == Extent.EVENTS ? EventColumns.DATE : HitColumns.SESSION_START;
    return Condition.all(
        context.inProject(),
        RawEventFilter.during(time, within),
        RawEventFilter.of(filter, RawScan.EVERY_EVENT),
        Condition.any(subjects.stream().map(this::keptEventsOf).toList()));
  }

  /** An expired event stays in its index until the next sweep. */
  private Condition keptEventsOf(MetricSubject subject) {
    Instant cutoff =
        context.rules().retention().rawCutoff(Stream.of(subject.event()), context.now());
    return Condition.all(
        JourneyEventLines.conditionOf(subject),
        range.start().isBefore(cutoff)
            ? RawEventFilter.during(EventColumns.DATE, TimeRange.ALL.from(cutoff))
            : Condition.always());
  }

  private Future<Void> readEvents(Condition documents, SegmentMembers members, Listener listener) {
    QueryBudget budget = context.budget();
    IndexNames names = context.esql().names();
    boolean readsStacked = subjects.stream().anyMatch(each -> Hit.isStacked(each.event()));
    String index = readsStacked ? names.rawEvents() : names.hits();
    return new RangeSplitter(
            context, index, EVENTS_PER_PORTION / (1 + lines.storedDimensions.size() / 2))
        .forEachPortion(
            documents,
            List.of(HitColumns.VISITOR, EventColumns.DATE, HitColumns.POSITION),
            (portion, bounds, earlierPortions) ->
                budget
                    .compute(() -> lines.write(new EsqlStatement(index, portion)))
                    .compose(context.esql()::run)
                    .compose(earlierPortions::map)
                    .compose(rows -> budget.consume(rows, row -> deliver(row, members, listener))));
  }

  private void deliver(EsqlRow row, SegmentMembers members, Listener listener) {
    List<JourneyEvent> events =
        PackedLine.allIn(row)
            .map(lines::read)
            .filter(each -> each.choices() != 0 && members.admit(each.visitor(), each.session()))
            .sorted(JourneyReader::inOrder)
            .toList();
    context.budget().holdBytes((long) events.size() * EVENT_BYTES);
    for (JourneyEvent event : events) {
      switchVisitor(event.visitor(), listener);
      listener.onEvent(event);
    }
    context.budget().holdBytes((long) -events.size() * EVENT_BYTES);
  }

  /** This is spelt out, since it runs for every event and a chain of comparators is slow. */
  private static int inOrder(JourneyEvent one, JourneyEvent other) {
    if (one.visitor() != other.visitor()) {
      return Long.compare(one.visitor(), other.visitor());
    }
    return one.time() != other.time()
        ? Long.compare(one.time(), other.time())
        : Long.compare(one.position(), other.position());
  }

  private void switchVisitor(long next, Listener listener) {
    if (currentVisitor != 0 && currentVisitor != next) {
      listener.onEndOfVisitor();
    }
    currentVisitor = next;
  }

  private QueryPlan plan(TimeRange kept, TimeRange complete, List<String> expired) {
    List<String> warnings = new ArrayList<>();
    if (!kept.equals(range)) {
      warnings.add(
          "The time between %s and %s is not counted: raw events of %s are past retention there."
              .formatted(
                  range.start(),
                  kept.start(),
                  expired.stream().distinct().map(Text::quoted).collect(joining(" and "))));
    }
    if (!complete.equals(kept)) {
      warnings.add(SourcePlanner.warningOfIncompleteTime(complete.start()));
    }
    List<String> dimensions = lines.storedDimensions;
    List<QueryPlan.Step> steps =
        subjects.stream()
            .map(MetricSubject::event)
            .filter(event -> !event.isEmpty())
            .map(event -> new QueryPlan.Step(event, dimensions, QueryPlan.RAW, kept, null))
            .toList();
    return new QueryPlan(steps, List.of(), warnings, List.of());
  }
}
