package dev.stackroll.analytics.journeys;

import static java.util.stream.Collectors.joining;

import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.execute.SegmentReader;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.parse.QueryResolver;
import dev.stackroll.analytics.query.plan.EventHistory;
import dev.stackroll.analytics.query.plan.SegmentMembers;
import dev.stackroll.analytics.query.plan.SourcePlanner;
import dev.stackroll.analytics.query.raw.RawEventFilter;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.analytics.query.rollup.EventHistoryReader;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.query.Segment;
import dev.stackroll.search.client.IndexNames;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides which raw events a funnel or an impact query is about: those that match any of some
 * subjects, belong to members of its segments, and lie in time that has not expired.
 */
final class JourneyScope {
  /** This matches every tracked event. */
  static final MetricSubject ANY_TRACKED = new MetricSubject("", DimensionFilter.always());

  /** Says whether an event itself must lie in the range, or the start of its session. */
  enum Extent {
    EVENTS,
    SESSION_STARTS
  }

  private final QueryContext context;
  private final ZoneId zone;
  private final TimeRange range;
  private final Extent extent;
  private final DimensionFilter filter;
  private final List<MetricSubject> subjects;
  private final JourneyEventLines lines;

  /** The filter applies to every subject, of which there are at most 64. */
  JourneyScope(
      QueryContext context,
      TimeRange range,
      ZoneId zone,
      Extent extent,
      DimensionFilter filter,
      List<MetricSubject> subjects,
      List<String> dimensions) {
    this.context = context;
    this.zone = zone;
    this.range = range;
    this.extent = extent;
    this.filter = filter;
    this.subjects = subjects;
    var timeline = new Timeline(range, zone, null, List.of());
    lines = new JourneyEventLines(filter, subjects, dimensions, timeline);
  }

  /**
   * Runs the action on the events of those who are in all of the segments, for one portion of the
   * visitors after another.
   *
   * @param essential how many of the first subjects must be complete. The others are read as far as
   *     they are kept, and take no time away.
   */
  Future<QueryPlan> read(
      List<Segment> segments, int essential, Function<JourneyEvents, Future<Void>> action) {

    Future<List<String>> expired = findExpiredEvents(subjects.subList(0, essential));
    Future<SegmentMembers> members =
        context
            .budget()
            .compute(() -> QueryResolver.of(context).segments(segments))
            .compose(resolved -> new SegmentReader(context, zone).read(resolved, range));
    return Future.all(expired, members)
        .compose(both -> readKeptTime(expired.result(), members.result(), action));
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
      List<String> expired, SegmentMembers members, Function<JourneyEvents, Future<Void>> action) {
    List<String> events = Stream.concat(expired.stream(), members.incompleteEvents()).toList();
    Retention retention = context.rules().retention();
    TimeRange kept = range.from(retention.rawCutoff(events.stream(), context.now()));
    TimeRange complete = range.from(retention.rawCompleteFrom(events.stream(), context.now()));
    return context
        .budget()
        .inSequence(
            members.portions(),
            portion ->
                action.apply(eventsDuring(kept, members.within(portion)).where(portion.visitors())))
        .map(read -> QueryPlan.of(List.of(plan(kept, complete, events), members.plan())));
  }

  private JourneyEvents eventsDuring(TimeRange kept, SegmentMembers members) {
    IndexNames names = context.esql().names();
    boolean readsStacked = subjects.stream().anyMatch(each -> Hit.isStacked(each.event()));
    Column time = extent == Extent.EVENTS ? EventColumns.DATE : HitColumns.SESSION_START;
    return new JourneyEvents(
        context,
        readsStacked ? names.rawEvents() : names.hits(),
        Condition.all(
            context.inProject(),
            RawEventFilter.during(time, kept),
            RawEventFilter.of(filter, RawScan.EVERY_EVENT)),
        subjects.stream().map(this::keptEventsOf).toList(),
        lines,
        members);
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
