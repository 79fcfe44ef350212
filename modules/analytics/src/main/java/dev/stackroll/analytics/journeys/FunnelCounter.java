package dev.stackroll.analytics.journeys;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.google.common.primitives.Longs;
import dev.stackroll.analytics.journeys.JourneyScope.Extent;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.FunnelQuery;
import dev.stackroll.model.query.FunnelResult;
import dev.stackroll.model.query.FunnelResult.BreakdownRow;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers a funnel query. It counts each visitor once, at the furthest step that they reached. Only
 * those who have an event of the second step need their events put in order, and Elasticsearch can
 * count the others.
 */
public final class FunnelCounter implements JourneyReader.Listener {
  private static final int MIN_STEPS = 2;
  private static final int MAX_STEPS = Long.SIZE;
  private static final int ROW_BYTES = 160;
  private static final int SECOND_STEP = 1;

  private final QueryBudget budget;
  private final FunnelQuery query;
  private final FunnelSteps steps;

  /** These are the current visitor's attempts. Under a time window, all are at the key 0. */
  private final Map<Long, FunnelAttempts> attemptsBySession = new HashMap<>();

  private final long[] allVisitors;
  private final Map<Optional<String>, long[]> visitorsByValue = new HashMap<>();

  private FunnelCounter(QueryBudget budget, FunnelQuery query, FunnelSteps steps) {
    this.budget = budget;
    this.query = query;
    this.steps = steps;
    allVisitors = new long[query.steps().size()];
  }

  public static Future<FunnelResult> execute(QueryContext context, FunnelQuery query) {
    int size = query.steps().size();
    if (size < MIN_STEPS || size > MAX_STEPS) {
      throw invalid(
          "A funnel has %d to %d steps, and this one has %d.", MIN_STEPS, MAX_STEPS, size);
    }
    ZoneId zone = context.zone(query.zone());
    TimeRange range = TimeParser.range(query.time(), query.now(), zone);
    return FunnelSteps.resolve(context, query, range, zone)
        .compose(
            steps -> new FunnelCounter(context.budget(), query, steps).read(context, range, zone));
  }

  private Future<FunnelResult> read(QueryContext context, TimeRange range, ZoneId zone) {
    return new JourneyScope(
            context,
            range,
            zone,
            Extent.EVENTS,
            steps.filter(),
            steps.subjects(),
            steps.breakdown())
        .read(query.segments(), allVisitors.length, this::countVisitors)
        .compose(budget.onWorker(plan -> result(range, zone, plan)));
  }

  private Future<Void> countVisitors(JourneyEvents all) {
    JourneyEvents events =
        query.window() == null ? all.where(Condition.exists(HitColumns.SESSION)) : all;
    var starters = new UnreadStarters(events, steps);
    Future<Boolean> areFew =
        starters.canBeCounted()
            ? events.areFewEnoughToFollow(
                events.matching(SECOND_STEP), events.matching(UnreadStarters.FIRST_STEP))
            : Future.succeededFuture(false);
    return areFew.compose(
        few ->
            few ? followSecondStep(events, starters) : new JourneyReader(events, this).readAll());
  }

  private Future<Void> followSecondStep(JourneyEvents events, UnreadStarters starters) {
    var reader = new JourneyReader(events, this, starters);
    return Future.all(reader.readVisitorsWith(events.matching(SECOND_STEP)), starters.countAll())
        .map(both -> starters.byValue().entrySet())
        .compose(
            unread -> budget.consume(unread, each -> count(1, each.getKey(), each.getValue())));
  }

  @Override
  public void onEvent(JourneyEvent event) {
    Duration window = query.window();
    long key = window == null ? event.session() : 0;
    attemptsBySession.computeIfAbsent(key, first -> new FunnelAttempts(steps, window)).add(event);
  }

  @Override
  public void onEndOfVisitor() {
    attemptsBySession.values().stream()
        .map(FunnelAttempts::furthest)
        .flatMap(Optional::stream)
        .max(FunnelAttempts.Attempt.FURTHEST_THEN_LATEST)
        .ifPresent(this::count);
    attemptsBySession.clear();
  }

  private void count(FunnelAttempts.Attempt attempt) {
    JourneyEvent divider = attempt.divider();
    count(attempt.steps(), divider == null ? Optional.empty() : steps.valueOf(divider), 1);
  }

  /** The value matters only for visitors who took the step that divides a breakdown. */
  private void count(int stepsTaken, Optional<String> value, long visitors) {
    addTo(allVisitors, stepsTaken, visitors);
    if (stepsTaken > steps.dividingStep() && !steps.breakdown().isEmpty()) {
      addTo(visitorsByValue.computeIfAbsent(value, this::newRow), stepsTaken, visitors);
    }
  }

  private static void addTo(long[] reached, int stepsTaken, long visitors) {
    for (int step = 0; step < stepsTaken; step++) {
      reached[step] += visitors;
    }
  }

  private long[] newRow(Optional<String> value) {
    QueryCostLimit.GROUPS.check(visitorsByValue.size() + 1L);
    budget.holdBytes(
        ROW_BYTES + (long) allVisitors.length * Long.BYTES + value.map(String::length).orElse(0));
    return new long[allVisitors.length];
  }

  private FunnelResult result(TimeRange range, ZoneId zone, QueryPlan plan) {
    int dividingStep = steps.dividingStep();
    // The earlier steps lack the dimension, so every row repeats them whole.
    visitorsByValue.values().forEach(row -> System.arraycopy(allVisitors, 0, row, 0, dividingStep));
    List<BreakdownRow> rows =
        visitorsByValue.entrySet().stream()
            .map(row -> new BreakdownRow(row.getKey().orElse(null), Longs.asList(row.getValue())))
            .sorted(
                Comparator.comparingLong((BreakdownRow row) -> -row.visitors().get(dividingStep))
                    .thenComparing(
                        BreakdownRow::value, Comparator.nullsLast(Comparator.naturalOrder())))
            .limit(query.limit())
            .toList();
    return new FunnelResult(
        range, zone, Longs.asList(allVisitors), rows, visitorsByValue.size(), plan);
  }
}
