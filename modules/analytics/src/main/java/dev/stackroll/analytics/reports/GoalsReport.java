package dev.stackroll.analytics.reports;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.analytics.goals.Goal;
import dev.stackroll.analytics.goals.GoalStore;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.CurrencyOrder;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.analytics.reports.ReportQuery.Paging;
import dev.stackroll.catalog.projects.ProjectSettings;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.AnalyticsResult.Comparison;
import dev.stackroll.model.query.AnalyticsResult.ResultRow;
import dev.stackroll.model.query.MetricFigures;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.search.QueryLimits;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports how many of the visitors reached each of the project's goals. */
public record GoalsReport(
    Vertx vertx, GoalStore goals, ProjectSettings settings, QueryLimits queryLimits, Clock clock) {
  private static final String VISITORS = "visitors";
  private static final String AUDIENCE = "audience";
  private static final String EVENTS = "events";
  private static final String VALUE = "value";
  private static final List<String> DIMENSIONS = List.of("goal_id", "goal");
  private static final List<String> METRICS =
      List.of(VISITORS, "conversions", "conversion_rate", VALUE);

  /** This leaves room in Elasticsearch for other callers. */
  private static final int QUERIES_AT_ONCE = 4;

  private record GoalRow(ResultRow row, QueryPlan plan) {}

  private record RowSort(String metric, boolean descending) {
    static RowSort parse(String sort) {
      String key = sort.isBlank() ? "-" + VISITORS : sort;
      boolean descending = key.startsWith("-");
      String metric = descending ? key.substring(1) : key;
      if (!METRICS.contains(metric)) {
        throw invalid(
            "Goals cannot be sorted by %s. Use one of: %s.",
            Text.quoted(metric), String.join(", ", METRICS));
      }
      return new RowSort(metric, descending);
    }

    Comparator<ResultRow> among(List<ResultRow> rows) {
      return CurrencyOrder.among(
          rows,
          row -> row.values().get(metric),
          row -> row.values().byCurrency(metric),
          descending);
    }
  }

  /** The report's totals are the visitors of the audience, of whom the rates are shares. */
  public Future<Report> run(ReportQuery query, Paging paging) {
    RowSort order = RowSort.parse(paging.sort());
    Future<AnalyticsResult> audience =
        AnalyticsEndpoints.QUERY.ask(vertx, query.withMetrics(List.of(AUDIENCE)).build());
    Future<List<Goal.Stored>> stored = goals.list(query.projectId());
    Future<List<GoalRow>> goalRows =
        FilterRules.of(query.projectId(), settings, queryLimits)
            .map(rules -> isRuledOutBy(query.filter(), rules))
            .compose(
                isRuledOut ->
                    stored.compose(
                        all ->
                            countAll(
                                query, all, goal -> count(query, isRuledOut, goal, audience))));
    return audience.compose(all -> goalRows.map(rows -> report(all, rows, order, paging)));
  }

  /** This also finds a fault in the filter, which must happen before a goal's page joins it. */
  private static Predicate<Goal> isRuledOutBy(String text, FilterRules rules) {
    DimensionFilter filter = DimensionFilterParser.parse(text, rules);
    return goal ->
        goal.page() != null && filter.rulesOut(Dimensions.PAGE, rules.spelledPage(goal.page()));
  }

  private Future<List<GoalRow>> countAll(
      ReportQuery query, List<Goal.Stored> stored, Function<Goal.Stored, Future<GoalRow>> count) {
    List<GoalRow> goalRows = new ArrayList<>();
    Future<?> done = Future.succeededFuture();
    for (List<Goal.Stored> some : Lists.partition(stored, QUERIES_AT_ONCE)) {
      done = done.compose(earlier -> countAtOnce(query, some, count)).map(goalRows::addAll);
    }
    return done.map(goalRows);
  }

  private Future<List<GoalRow>> countAtOnce(
      ReportQuery query, List<Goal.Stored> some, Function<Goal.Stored, Future<GoalRow>> count) {
    Duration limit = queryLimits.timeout();
    if (clock.instant().isAfter(query.now().plus(limit))) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "The goals took more than %d s to count. Shorten the time, or leave out the filter."
              .formatted(limit.toSeconds()));
    }
    return Future.all(some.stream().map(count).toList()).map(all -> all.list());
  }

  private Future<GoalRow> count(
      ReportQuery query,
      Predicate<Goal> isRuledOut,
      Goal.Stored stored,
      Future<AnalyticsResult> audience) {
    Goal goal = stored.goal();
    List<String> metrics = Lists.newArrayList(VISITORS, EVENTS, convertedKey(goal));
    if (goal.value() != null) {
      metrics.add(sumKey(goal));
    }
    Map<String, @Nullable String> names = new LinkedHashMap<>();
    names.put(DIMENSIONS.get(0), Long.toString(stored.id()));
    names.put(DIMENSIONS.get(1), goal.name());
    AnalyticsQuery ofGoal =
        query
            .withMetrics(metrics)
            .event(goal.event())
            .with(AnalyticsQuery.Option.NO_GOAL_NAMES)
            .filter(goal.addPageTo(query.filter()))
            .build();
    BinaryOperator<MetricFigures> values =
        (own, all) -> values(goal, isRuledOut.test(goal), own, all);
    return AnalyticsEndpoints.QUERY
        .ask(vertx, ofGoal)
        .compose(
            reached ->
                audience.map(
                    all ->
                        new GoalRow(Report.combine(names, reached, all, values), reached.plan())));
  }

  private static String convertedKey(Goal goal) {
    return "converted_visitors:" + goal.event();
  }

  private static String sumKey(Goal goal) {
    return "sum:" + goal.value();
  }

  private static MetricFigures values(
      Goal goal, boolean isRuledOut, MetricFigures own, MetricFigures all) {
    double converted = own.get(convertedKey(goal));
    // No event is on two pages, so a filter on another page says nothing of who reached this one.
    double rate =
        isRuledOut && converted == 0
            ? Double.NaN
            : Metric.Operator.SHARE.apply(converted, all.get(AUDIENCE));
    String sum = sumKey(goal);
    return new MetricFigures(
        ImmutableMap.of(
            VISITORS,
            own.get(VISITORS),
            "conversions",
            own.get(EVENTS),
            "conversion_rate",
            rate,
            VALUE,
            own.get(sum)),
        Map.of(VALUE, own.byCurrency(sum)));
  }

  private static Report report(
      AnalyticsResult all, List<GoalRow> goalRows, RowSort order, Paging paging) {
    List<ResultRow> unsorted = Lists.transform(goalRows, GoalRow::row);
    List<ResultRow> rows =
        unsorted.stream()
            .sorted(order.among(unsorted))
            .skip(paging.skip())
            .limit(requireNonNullElse(paging.limit(), goalRows.size()))
            .toList();
    QueryPlan plan =
        QueryPlan.of(
            Stream.concat(Stream.of(all.plan()), goalRows.stream().map(GoalRow::plan)).toList());
    Comparison before = all.previous();
    Comparison previous =
        before == null ? null : new Comparison(before.range(), asVisitors(before.totals()));
    var result =
        new AnalyticsResult(
            all.range(),
            all.zone(),
            rows,
            asVisitors(all.totals()),
            goalRows.size(),
            previous,
            plan);
    return new Report("", DIMENSIONS, METRICS, result);
  }

  private static MetricFigures asVisitors(MetricFigures audience) {
    return MetricFigures.withoutMoney(Map.of(VISITORS, audience.get(AUDIENCE)));
  }
}
