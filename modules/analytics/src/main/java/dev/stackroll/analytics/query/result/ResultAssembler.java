package dev.stackroll.analytics.query.result;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.plan.UtcHourFallback;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.AnalyticsResult;
import dev.stackroll.model.query.AnalyticsResult.ComparedRow;
import dev.stackroll.model.query.AnalyticsResult.Comparison;
import dev.stackroll.model.query.AnalyticsResult.ResultRow;
import dev.stackroll.model.query.MetricFigures;
import dev.stackroll.model.query.QueryPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the tables that were read for one query into its reply. */
public final class ResultAssembler {
  private static final int ROW_BYTES = 192;
  private static final int VALUE_BYTES = 48;
  private static final String OVERFLOW =
      "A figure is too large for a number, and is shown as null.";

  private static final String MIXED =
      "Where %s would mix currencies, it is null, and by_currency has a figure for each.";

  /** What was read of the range that the query is compared with. */
  public record Compared(ResultTable rows, ResultTable totals) {}

  private final ResolvedQuery query;
  private final QueryBudget budget;
  private boolean overflowed;
  private final Set<String> mixedMetrics = new LinkedHashSet<>();

  public ResultAssembler(ResolvedQuery query, QueryBudget budget) {
    this.query = query;
    this.budget = budget;
  }

  public AnalyticsResult assemble(
      RowLister.Listing page, ResultTable totals, @Nullable Compared compared) {
    long rowBytes =
        ROW_BYTES + (long) VALUE_BYTES * (query.shownColumns().size() + query.groupBy().size());
    budget.holdBytes(page.rows().size() * rowBytes * (compared == null ? 1 : 2));
    List<QueryPlan> plans = new ArrayList<>(List.of(page.table().plan(), totals.plan()));
    Map<TableRow, ComparedRow> earlier = Map.of();
    Comparison comparison = null;
    if (compared != null) {
      plans.addAll(List.of(compared.rows().plan(), compared.totals().plan()));
      earlier = earlierRows(page.rows(), compared.rows());
      ResultTable before = compared.totals();
      comparison =
          new Comparison(before.timeline().range(), shownTotals(before, compared.rows(), null));
    }
    Timeline timeline = page.table().timeline();
    List<ResultRow> rows = new ArrayList<>();
    for (TableRow row : page.rows()) {
      ComparedRow before = earlier.get(row);
      MetricFigures figures =
          before == null
              ? shown(row)
              : shownAgainst(before.values(), row, timeline.has(row.position()));
      rows.add(
          new ResultRow(
              timeline.bucketAt(row.position()), dimensions(row.group()), figures, before));
    }
    MetricFigures shownTotals = shownTotals(totals, page.table(), comparison);
    plans.add(remarks(timeline));
    QueryPlan plan = QueryPlan.of(plans);
    return new AnalyticsResult(
        query.range(),
        query.zone(),
        List.copyOf(rows),
        shownTotals,
        page.total(),
        comparison,
        plan);
  }

  private MetricFigures shownTotals(
      ResultTable totals, ResultTable rows, @Nullable Comparison earlier) {
    if (query.request().has(AnalyticsQuery.Option.NO_TOTALS)) {
      return MetricFigures.withoutMoney(Map.of());
    }
    TableRow total = totals.totals(rows, budget);
    return earlier == null ? shown(total) : shownAgainst(earlier.totals(), total, true);
  }

  /** Rows pair by group and position, whether or not the query would keep the earlier one. */
  private Map<TableRow, ComparedRow> earlierRows(List<TableRow> rows, ResultTable compared) {
    Timeline timeline = compared.timeline();
    Map<GroupKey, List<TableRow>> byGroup =
        rows.stream()
            .filter(row -> timeline.has(row.position()))
            .collect(Collectors.groupingBy(TableRow::group));
    Map<TableRow, ComparedRow> earlier = new HashMap<>();
    byGroup.forEach(
        (group, groupRows) -> {
          int[] positions = groupRows.stream().mapToInt(TableRow::position).toArray();
          List<TableRow> before = compared.rowsOf(group, positions, budget);
          for (int i = 0; i < positions.length; i++) {
            earlier.put(
                groupRows.get(i),
                new ComparedRow(timeline.bucketAt(positions[i]), shown(before.get(i))));
          }
        });
    return earlier;
  }

  /**
   * A currency that a row lacks is taken for 0. Where that would be a false fall, as for an
   * average, the row gets the currency with no value.
   */
  private MetricFigures shownAgainst(MetricFigures earlier, TableRow row, boolean isInRange) {
    MetricFigures own = shown(row);
    Map<String, Map<String, Double>> byCurrency = new LinkedHashMap<>(own.byCurrency());
    for (String key : earlier.byCurrency().keySet()) {
      Metric metric = query.columns().get(requireNonNull(query.shownColumns().get(key)));
      if (!isInRange || Double.isNaN(metric.withoutEvents())) {
        Map<String, Double> amounts = new TreeMap<>(own.byCurrency(key));
        earlier.byCurrency(key).keySet().forEach(each -> amounts.putIfAbsent(each, Double.NaN));
        byCurrency.put(key, amounts);
      }
    }
    return new MetricFigures(own.plain(), byCurrency);
  }

  private Map<String, @Nullable String> dimensions(GroupKey group) {
    Map<String, @Nullable String> dimensions = new LinkedHashMap<>();
    query.groupBy().forEach(name -> dimensions.put(name, group.get(dimensions.size())));
    return Collections.unmodifiableMap(dimensions);
  }

  private QueryPlan remarks(Timeline timeline) {
    List<String> notices = new ArrayList<>();
    mixedMetrics.forEach(metric -> notices.add(MIXED.formatted(Text.quoted(metric))));
    if (!timeline.zone().equals(query.zone())) {
      notices.add(UtcHourFallback.NOTICE);
    }
    return new QueryPlan(List.of(), List.of(), overflowed ? List.of(OVERFLOW) : List.of(), notices);
  }

  private MetricFigures shown(TableRow row) {
    var plain = ImmutableMap.<String, Double>builder();
    var byCurrency = ImmutableMap.<String, Map<String, Double>>builder();
    query
        .shownColumns()
        .forEach(
            (key, column) -> {
              plain.put(key, row.values()[column]);
              Map<String, Double> amounts = row.byCurrency(column);
              if (!amounts.isEmpty()) {
                budget.holdBytes((long) VALUE_BYTES * amounts.size());
                byCurrency.put(key, amounts);
              }
              if (!EventCurrency.canBeAdded(amounts.keySet())) {
                mixedMetrics.add(key);
              }
              overflowed |= row.passes(column, Double::isInfinite);
            });
    return new MetricFigures(plain.buildOrThrow(), byCurrency.buildOrThrow());
  }
}
