package dev.stackroll.analytics.reports;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.analytics.reports.ReportQuery.Paging;
import dev.stackroll.filter.FilterParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.AnalyticsResult.ResultRow;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports how many of the visitors reached each of the project's goals. */
public record GoalsReport(Vertx vertx, GoalStore goals, QueryLimits queryLimits, Clock clock) {
  private static final String VISITORS = "visitors";
  private static final String EVENTS = "events";
  private static final List<String> DIMENSIONS = List.of("goal_id", "goal");
  private static final List<String> METRICS =
      List.of(VISITORS, "conversions", "conversion_rate", "value");

  /** This leaves room in Elasticsearch for other callers. */
  private static final int QUERIES_AT_ONCE = 4;

  private record GoalRow(ResultRow row, QueryPlan plan) {}

  /** The report's totals are all visitors, of whom the rates are shares. */
  public Future<Report> run(ReportQuery query, Paging paging) {
    Comparator<ResultRow> order = order(paging.sort());
    // A fault in the filter must be found before a goal's page is joined to it.
    FilterParser.parse(query.filter(), queryLimits.filter());
    Future<AnalyticsResult> everyone =
        AnalyticsEndpoints.QUERY.ask(vertx, query.withMetrics(List.of(VISITORS)).build());
    Future<List<GoalRow>> goalRows =
        goals.list(query.projectId()).compose(stored -> countAll(query, stored, everyone));
    return everyone.compose(all -> goalRows.map(rows -> report(all, rows, order, paging)));
  }

  private Future<List<GoalRow>> countAll(
      ReportQuery query, List<Goal.Stored> stored, Future<AnalyticsResult> everyone) {
    List<GoalRow> goalRows = new ArrayList<>();
    Future<?> done = Future.succeededFuture();
    for (List<Goal.Stored> some : Lists.partition(stored, QUERIES_AT_ONCE)) {
      done = done.compose(earlier -> countAtOnce(query, some, everyone)).map(goalRows::addAll);
    }
    return done.map(goalRows);
  }

  private Future<List<GoalRow>> countAtOnce(
      ReportQuery query, List<Goal.Stored> some, Future<AnalyticsResult> everyone) {
    Duration limit = queryLimits.timeout();
    if (clock.instant().isAfter(query.now().plus(limit))) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE,
          "The goals took more than %d s to count. Shorten the time, or leave out the filter."
              .formatted(limit.toSeconds()));
    }
    return Future.all(some.stream().map(goal -> count(query, goal, everyone)).toList())
        .map(all -> all.list());
  }

  private Future<GoalRow> count(
      ReportQuery query, Goal.Stored stored, Future<AnalyticsResult> everyone) {
    Goal goal = stored.goal();
    String sum = "sum:" + goal.value();
    List<String> metrics =
        goal.value() == null ? List.of(VISITORS, EVENTS) : List.of(VISITORS, EVENTS, sum);
    Map<String, @Nullable String> names = new LinkedHashMap<>();
    names.put(DIMENSIONS.get(0), Long.toString(stored.id()));
    names.put(DIMENSIONS.get(1), goal.name());
    AnalyticsQuery ofGoal =
        query
            .withMetrics(metrics)
            .event(goal.event())
            .filter(goal.addPageTo(query.filter()))
            .build();
    BinaryOperator<Map<String, Double>> values = (own, all) -> values(own, all, sum);
    return AnalyticsEndpoints.QUERY
        .ask(vertx, ofGoal)
        .compose(
            reached ->
                everyone.map(
                    all ->
                        new GoalRow(Report.combine(names, reached, all, values), reached.plan())));
  }

  private static Map<String, Double> values(
      Map<String, Double> own, Map<String, Double> all, String sum) {
    double converted = requireNonNull(own.get(VISITORS));
    double visitors = requireNonNull(all.get(VISITORS));
    double conversions = requireNonNull(own.get(EVENTS));
    double rate = visitors == 0 ? 0 : Math.min(1, converted / visitors);
    double value = own.getOrDefault(sum, Report.DOES_NOT_APPLY);
    return ImmutableMap.of(
        VISITORS, converted, "conversions", conversions, "conversion_rate", rate, "value", value);
  }

  private static Comparator<ResultRow> order(String sort) {
    String key = sort.isBlank() ? "-" + VISITORS : sort;
    int sign = key.startsWith("-") ? -1 : 1;
    String metric = sign < 0 ? key.substring(1) : key;
    if (!METRICS.contains(metric)) {
      throw invalid(
          "Goals cannot be sorted by %s. Use one of: %s.",
          Text.quoted(metric), String.join(", ", METRICS));
    }
    // NaN sorts last, with either sign.
    return Comparator.comparingDouble(row -> sign * requireNonNull(row.values().get(metric)));
  }

  private static Report report(
      AnalyticsResult all, List<GoalRow> goalRows, Comparator<ResultRow> order, Paging paging) {
    List<ResultRow> rows =
        goalRows.stream()
            .map(GoalRow::row)
            .sorted(order)
            .skip(paging.skip())
            .limit(requireNonNullElse(paging.limit(), goalRows.size()))
            .toList();
    QueryPlan plan =
        QueryPlan.of(
            Stream.concat(Stream.of(all.plan()), goalRows.stream().map(GoalRow::plan)).toList());
    var result =
        new AnalyticsResult(
            all.range(), all.zone(), rows, all.totals(), goalRows.size(), all.previous(), plan);
    return new Report("", DIMENSIONS, METRICS, result);
  }
}
