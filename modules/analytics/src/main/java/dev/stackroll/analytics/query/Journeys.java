package dev.stackroll.analytics.query;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.model.bus.Segment;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.Statement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.Column;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams the raw events that match any of some choices: visitor by visitor, each visitor's in
 * order of time and then of arrival. It holds two portions at a time, however many visitors there
 * are or events one of them has.
 */
public final class Journeys {
  /** A few MB of lines, if they have no dimensions. */
  private static final int PORTION = 100_000;

  private static final int MOMENT_BYTES = 200;

  /** Stands for every tracked event, where a choice is wanted. */
  public static final EventChoice ANY_TRACKED = EventChoice.of("");

  /**
   * One event.
   *
   * @param session 0 for none
   * @param time in epoch milliseconds
   * @param choices has the bit of each choice that it matches
   * @param values of the dimensions that were asked for
   */
  public record Moment(
      long visitor,
      long session,
      long time,
      long position,
      long choices,
      List<@Nullable String> values) {
    public boolean matches(int choice) {
      return (choices >>> choice & 1) == 1;
    }
  }

  /** Is called by one thread at a time. */
  public interface Follower {
    void next(Moment moment);

    /** The visitor of the moments since the last call has no more. */
    void endOfVisitor();
  }

  /** What must lie in the range. */
  public enum Extent {
    EVENTS,
    SESSION_STARTS
  }

  private final QueryContext context;
  private final ZoneId zone;
  private final TimeRange range;
  private final Criterion filter;
  private final List<Subject> subjects;
  private final MomentLines lines;
  private long visitor;

  /**
   * The filter holds for every choice, of which there are at most 64. Make it off the event loop.
   */
  public Journeys(
      QueryContext context,
      TimeRange range,
      ZoneId zone,
      String filter,
      List<EventChoice> choices,
      List<String> dimensions) {
    this.context = context;
    this.zone = zone;
    this.range = range;
    this.filter = Criteria.parse(filter, context.limits());
    subjects =
        choices.stream()
            .map(
                choice ->
                    choice.equals(ANY_TRACKED)
                        ? new Subject(choice.event(), Criterion.always())
                        : context.subjectOf(choice))
            .toList();
    lines =
        new MomentLines(
            this.filter,
            subjects,
            dimensions.stream().map(DimensionNames::require).toList(),
            new Timeline(range, zone, null, List.of()));
  }

  /** Those that the filter tests. */
  public Stream<String> filteredDimensions() {
    return filter.dimensions();
  }

  /** Shows the follower the events of those who are in all of the segments. */
  public Future<QueryPlan> follow(Extent extent, List<Segment> segments, Follower follower) {
    List<String> events =
        Stream.concat(
                subjects.stream().map(Subject::event),
                segments.stream().map(each -> each.events().event()))
            .toList();
    Retention retention = context.rules().retention();
    TimeRange kept = range.from(retention.rawCutoff(events.stream(), context.now()));
    TimeRange whole = range.from(retention.rawWholeFrom(events.stream(), context.now()));
    var portions =
        new Portions(
            context,
            subjects.stream().anyMatch(each -> Hit.isStacked(each.event()))
                ? context.engine().names().rawEvents()
                : context.engine().names().hits(),
            PORTION / (1 + lines.stored.size() / 2));
    Column time = extent == Extent.EVENTS ? EventColumns.DATE : HitColumns.SESSION_START;
    Condition documents =
        Condition.all(
            context.inProject(),
            Condition.between(time, kept.start().toEpochMilli(), kept.end().toEpochMilli() - 1),
            filter.accept(new HitFilter(Pass.EVERY_EVENT, true)),
            Condition.any(subjects.stream().map(MomentLines::conditionOf).toList()));
    List<Portions.Axis> axes =
        Stream.of(HitColumns.VISITOR, EventColumns.DATE, HitColumns.POSITION)
            .map(Portions.Axis::of)
            .toList();
    Run run = context.run();
    return run.compute(() -> new Segments(context, segments))
        .compose(
            checked ->
                checked.members(
                    new SubQueries(context, AnalyticsQuery.Source.RAW, List.of()), range, zone))
        .compose(
            members ->
                portions
                    .each(
                        documents,
                        axes,
                        (portion, bounds, turn) ->
                            run.compute(() -> lines.write(new Statement(portions.index(), portion)))
                                .compose(context.engine()::run)
                                .compose(turn::map)
                                .compose(
                                    rows -> run.consume(rows, row -> show(row, members, follower))))
                    .compose(
                        done ->
                            run.compute(
                                () -> {
                                  turnTo(0, follower);
                                  return QueryPlan.of(List.of(plan(kept, whole), members.plan()));
                                })));
  }

  private void show(dev.stackroll.search.query.Row row, Members members, Follower follower) {
    List<Moment> moments =
        Lines.in(row)
            .map(lines::read)
            .filter(each -> each.choices() != 0 && members.admit(each.visitor(), each.session()))
            .sorted(Journeys::inOrder)
            .toList();
    context.run().hold((long) moments.size() * MOMENT_BYTES);
    for (Moment moment : moments) {
      turnTo(moment.visitor(), follower);
      follower.next(moment);
    }
    context.run().hold((long) -moments.size() * MOMENT_BYTES);
  }

  /** Spelt out, since it runs for every event and a chain of comparators is slow to call. */
  private static int inOrder(Moment one, Moment other) {
    if (one.visitor() != other.visitor()) {
      return Long.compare(one.visitor(), other.visitor());
    }
    return one.time() != other.time()
        ? Long.compare(one.time(), other.time())
        : Long.compare(one.position(), other.position());
  }

  private void turnTo(long next, Follower follower) {
    if (visitor != 0 && visitor != next) {
      follower.endOfVisitor();
    }
    visitor = next;
  }

  private QueryPlan plan(TimeRange kept, TimeRange whole) {
    List<String> warnings = new ArrayList<>();
    if (!kept.equals(range)) {
      warnings.add(
          "The time between %s and %s is not counted: raw events are past retention there."
              .formatted(range.start(), kept.start()));
    }
    if (!whole.equals(kept)) {
      warnings.add(Planner.incompleteBefore(whole.start()));
    }
    return new QueryPlan(
        subjects.stream()
            .filter(each -> !each.event().isEmpty())
            .map(each -> new QueryPlan.Step(each.event(), lines.stored, QueryPlan.RAW, kept, null))
            .toList(),
        List.of(),
        warnings,
        List.of());
  }
}
