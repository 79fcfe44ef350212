package dev.stackroll.analytics.query.result;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.ExactSum;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.LackedDimensions;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.ResolvedQuery;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.model.TableRow;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.rollup.measures.HitContribution;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of all sub-queries of one range, joined on group and bucket. It works out the metrics
 * of each row.
 *
 * @param cells keyed by subject, then by group, then by position on the timeline
 * @param lacked what the events of each goal and audience lack
 */
public record ResultTable(
    ResolvedQuery query,
    Timeline timeline,
    Map<MetricSubject, Map<GroupKey, Map<Integer, ResultCell>>> cells,
    Map<MetricSubject, LackedDimensions> lacked,
    QueryPlan plan) {
  private static final int ROW_BYTES = 56;
  private static final double MILLIS_PER_SECOND = 1_000;

  boolean isFilled() {
    return timeline.hasBuckets() && query.request().fill() != AnalyticsQuery.Fill.NONE;
  }

  Set<GroupKey> groups() {
    Set<GroupKey> groups = new HashSet<>();
    cells.forEach(
        (subject, byGroup) -> {
          if (subject.groupBy(query.groupBy()).equals(query.groupBy())
              && Collections.disjoint(lackedBy(subject).names(), query.groupBy())) {
            groups.addAll(byGroup.keySet());
          }
        });
    QueryCostLimit.GROUPS.check(groups.size());
    if (isFilled() && query.groupBy().isEmpty()) {
      groups.add(GroupKey.ALL);
    }
    QueryCostLimit.FILLED_ROWS.check(isFilled() ? (long) groups.size() * timeline.positions() : 0);
    return groups;
  }

  boolean hasEvents(MetricSubject subject, TableRow row) {
    ResultCell cell = cellsOf(subject, row.group()).get(row.position());
    return cell != null && cell.has(HitContribution.Kind.EVENT);
  }

  /**
   * Works out the totals from this table, which must have neither groups nor buckets.
   *
   * @param rows the same range, with every group if a total is the sum of the rows
   */
  TableRow totals(ResultTable rows, QueryBudget budget) {
    return rowsAt(new int[] {0}, GroupKey.ALL, rows, budget).get(0);
  }

  private double sumOfRows(Metric metric, RowLayout.CurrencyChoice choice) {
    var sum = new ExactSum();
    for (GroupKey group : groups()) {
      Metric.Frame frame = frame(group, positionsOf(group), choice, null);
      Arrays.stream(metric.evaluate(frame)).forEach(sum::add);
    }
    return sum.total();
  }

  /**
   * Gives a group's row at each of the positions, including those where only the other range of a
   * comparison has one. Such a row has no say in the windows of the others.
   */
  List<TableRow> rowsOf(GroupKey group, int[] positions, QueryBudget budget) {
    Map<Integer, TableRow> own =
        Maps.uniqueIndex(rowsAt(positionsOf(group), group, null, budget), TableRow::position);
    return Arrays.stream(positions)
        .mapToObj(at -> requireNonNullElseGet(own.get(at), () -> emptyRow(group, at, budget)))
        .toList();
  }

  /** A position past the end of the range is no time at all, so not even a count has a value. */
  private TableRow emptyRow(GroupKey group, int position, QueryBudget budget) {
    budget.holdBytes(ROW_BYTES + (long) Double.BYTES * query.columns().size());
    ToDoubleFunction<Metric> figure =
        timeline.has(position) ? Metric::withoutEvents : metric -> Double.NaN;
    return new TableRow(
        group, position, query.columns().stream().mapToDouble(figure).toArray(), Map.of());
  }

  /**
   * A column's currencies are those of the whole group, so that its buckets form one series.
   *
   * @param summedRows null unless these are the totals
   */
  private List<TableRow> rowsAt(
      int[] positions, GroupKey group, @Nullable ResultTable summedRows, QueryBudget budget) {
    var layout = new RowLayout(query.columns(), money -> currenciesOf(money, group));
    budget.holdBytes(positions.length * (ROW_BYTES + (long) Double.BYTES * layout.width()));
    return layout.rows(group, positions, choice -> frame(group, positions, choice, summedRows));
  }

  private Stream<String> currenciesOf(Metric.Aggregate money, GroupKey group) {
    return cellsOf(money.subject(), group).values().stream()
        .flatMap(cell -> cell.currenciesOf(money.valueName()));
  }

  private Metric.Frame frame(
      GroupKey group,
      int[] positions,
      RowLayout.CurrencyChoice choice,
      @Nullable ResultTable summedRows) {
    return new Metric.Frame(
        positions,
        timeline.positions(),
        aggregate -> figures(aggregate, choice.of(aggregate), group, positions),
        position ->
            timeline.elapsedAt(position, query.request().now()).toMillis() / MILLIS_PER_SECOND,
        summedRows == null ? null : metric -> summedRows.sumOfRows(metric, choice));
  }

  /** A group has a row at every position if gaps are filled, and else only where it has data. */
  int[] positionsOf(GroupKey group) {
    if (isFilled()) {
      return IntStream.range(0, timeline.positions()).toArray();
    }
    Set<Integer> positions = new TreeSet<>();
    cells.keySet().forEach(subject -> positions.addAll(cellsOf(subject, group).keySet()));
    return Ints.toArray(positions);
  }

  private double[] figures(
      Metric.Aggregate aggregate, @Nullable String currency, GroupKey group, int[] positions) {
    Map<Integer, ResultCell> found = cellsOf(aggregate.subject(), group);
    double[] figures = new double[positions.length];
    if (isUnknown(aggregate.subject(), group)) {
      Arrays.fill(figures, Double.NaN);
      return figures;
    }
    for (int i = 0; i < positions.length; i++) {
      ResultCell cell = found.get(positions[i]);
      figures[i] =
          cell == null ? Double.NaN : aggregate.reading().of(cell, aggregate.valueName(), currency);
      if (Double.isNaN(figures[i])
          && aggregate.reading().isAmount()
          && GapFills.carriesOver(query.request().fill())
          && hasData(group, positions[i])) {
        figures[i] = 0;
      }
    }
    GapFills.apply(query.request().fill(), figures, aggregate.withoutEvents());
    return figures;
  }

  /** Nothing tells which of a goal's events belong to a value of a dimension that they lack. */
  private boolean isUnknown(MetricSubject subject, GroupKey group) {
    LackedDimensions dimensions = lackedBy(subject);
    return subject.role() == MetricSubject.Role.GOAL
        && (dimensions.areAskedBy(query.filter().and(subject.where()))
            || !dimensions.missingFrom(group, query.groupBy()).equals(group)
            || isOnAnotherPage(subject.where(), group));
  }

  /** No event is on two pages, so a row of one page says nothing of who reached another. */
  private boolean isOnAnotherPage(DimensionFilter ofGoal, GroupKey group) {
    int index = query.groupBy().indexOf(Dimensions.PAGE);
    if (index >= 0 && index < group.values().size()) {
      return ofGoal.rulesOut(Dimensions.PAGE, group.get(index));
    }
    return ofGoal.excludesChoicesOf(query.filter(), Dimensions.PAGE)
        || query.filter().excludesChoicesOf(ofGoal, Dimensions.PAGE);
  }

  private LackedDimensions lackedBy(MetricSubject subject) {
    return lacked.getOrDefault(subject, LackedDimensions.NONE);
  }

  private boolean hasData(GroupKey group, int position) {
    return cells.keySet().stream()
        .anyMatch(subject -> cellsOf(subject, group).containsKey(position));
  }

  private Map<Integer, ResultCell> cellsOf(MetricSubject subject, GroupKey group) {
    GroupKey own =
        subject.role() == MetricSubject.Role.AUDIENCE
            ? lackedBy(subject).missingFrom(group, query.groupBy())
            : subject.groupOf(group, query.groupBy());
    return cells.getOrDefault(subject, Map.of()).getOrDefault(own, Map.of());
  }
}
