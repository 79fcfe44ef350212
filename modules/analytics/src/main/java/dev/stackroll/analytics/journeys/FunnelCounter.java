package dev.stackroll.analytics.journeys;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryContext;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.filter.time.TimeParser;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.FunnelQuery;
import dev.stackroll.model.query.FunnelResult;
import dev.stackroll.model.query.FunnelResult.BreakdownRow;
import dev.stackroll.model.query.QueryPlan;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Answers a funnel query. It counts each visitor once, at the furthest step that they reached. */
public final class FunnelCounter implements JourneyReader.Listener {
  private static final int MIN_STEPS = 2;
  private static final int MAX_STEPS = Long.SIZE;
  private static final int ROW_BYTES = 160;
  private static final Comparator<BreakdownRow> MOST_VISITORS_FIRST =
      Comparator.comparingLong((BreakdownRow row) -> -row.visitors().get(0))
          .thenComparing(BreakdownRow::value, Comparator.nullsLast(Comparator.naturalOrder()));

  private final QueryBudget budget;
  private final FunnelQuery query;
  private final int steps;

  /** These are the current visitor's attempts. Under a time window, all are at the key 0. */
  private final Map<Long, FunnelAttempts> attemptsBySession = new HashMap<>();

  private final Map<Optional<String>, long[]> visitorsByValue = new HashMap<>();

  private FunnelCounter(QueryBudget budget, FunnelQuery query) {
    this.budget = budget;
    this.query = query;
    steps = query.steps().size();
    if (steps < MIN_STEPS || steps > MAX_STEPS) {
      throw invalid(
          "A funnel has %d to %d steps, and this one has %d.", MIN_STEPS, MAX_STEPS, steps);
    }
  }

  public static Future<FunnelResult> execute(QueryContext context, FunnelQuery query) {
    QueryBudget budget = context.budget();
    var counter = new FunnelCounter(budget, query);
    ZoneId zone = context.zone(query.zone());
    TimeRange range = TimeParser.range(query.time(), query.now(), zone);
    List<String> dimensions = query.breakdown().isBlank() ? List.of() : List.of(query.breakdown());
    return budget
        .compute(
            () ->
                new JourneyReader(context, range, zone, query.filter(), query.steps(), dimensions))
        .compose(reader -> reader.read(JourneyReader.Extent.EVENTS, query.segments(), counter))
        .compose(budget.onWorker(plan -> counter.result(range, zone, plan)));
  }

  @Override
  public void onEvent(JourneyEvent event) {
    Duration window = query.window();
    if (window != null || event.session() != 0) {
      long key = window == null ? event.session() : 0;
      attemptsBySession.computeIfAbsent(key, first -> new FunnelAttempts(steps, window)).add(event);
    }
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
    Optional<String> value =
        Optional.ofNullable(Iterables.getFirst(attempt.start().values(), null));
    long[] visitors = visitorsByValue.computeIfAbsent(value, this::newRow);
    for (int step = 0; step < attempt.steps(); step++) {
      visitors[step]++;
    }
  }

  private long[] newRow(Optional<String> value) {
    QueryCostLimit.GROUPS.check(visitorsByValue.size() + 1L);
    budget.holdBytes(ROW_BYTES + (long) steps * Long.BYTES + value.map(String::length).orElse(0));
    return new long[steps];
  }

  private FunnelResult result(TimeRange range, ZoneId zone, QueryPlan plan) {
    List<Long> all =
        IntStream.range(0, steps)
            .mapToObj(step -> visitorsByValue.values().stream().mapToLong(row -> row[step]).sum())
            .toList();
    if (query.breakdown().isBlank()) {
      return new FunnelResult(range, zone, all, List.of(), 0, plan);
    }
    List<BreakdownRow> rows =
        visitorsByValue.entrySet().stream()
            .map(row -> new BreakdownRow(row.getKey().orElse(null), Longs.asList(row.getValue())))
            .sorted(MOST_VISITORS_FIRST)
            .limit(query.limit())
            .toList();
    return new FunnelResult(range, zone, all, rows, visitorsByValue.size(), plan);
  }
}
