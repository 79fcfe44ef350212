package dev.stackroll.analytics.query;

import com.google.common.primitives.Ints;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.rollup.analytics.Contribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sub-queries of one range, joined on group and bucket.
 *
 * @param cells for each subject, by group and then by position
 */
record Readings(
    Question question,
    Timeline timeline,
    Map<Subject, Map<Group, Map<Integer, Cell>>> cells,
    QueryPlan plan) {
  private static final int ENTRY_BYTES = 56;
  private static final double MILLIS_PER_SECOND = 1_000;

  /** The rows that the question keeps, in its order. */
  List<Entry> rows(Run run) {
    Set<Group> groups = groups();
    if (question.query.has(AnalyticsQuery.Option.OMIT_MISSING)) {
      groups.removeIf(Group::hasMissing);
    }
    List<Entry> rows = new ArrayList<>();
    for (Group group : groups) {
      List<Entry> series = series(group, isFilled());
      run.hold(series.size() * (ENTRY_BYTES + (long) Double.BYTES * question.columns.size()));
      series.stream().filter(this::isKept).forEach(rows::add);
    }
    rows.sort(question.order);
    Integer most = question.query.limitPerBucket();
    if (most == null) {
      return rows;
    }
    int[] taken = new int[timeline.positions()];
    return rows.stream().filter(row -> taken[row.position()]++ < most).toList();
  }

  boolean isFilled() {
    return timeline.hasBuckets() && question.query.fill() != AnalyticsQuery.Fill.NONE;
  }

  private Set<Group> groups() {
    Set<Group> groups = new HashSet<>();
    cells.forEach(
        (subject, tally) -> {
          if (subject.groupBy(question.groupBy).equals(question.groupBy)) {
            groups.addAll(tally.keySet());
          }
        });
    Limit.GROUPS.check(groups.size());
    if (isFilled() && question.groupBy.isEmpty()) {
      groups.add(Group.ALL);
    }
    Limit.FILLED_ROWS.check(isFilled() ? (long) groups.size() * timeline.positions() : 0);
    return groups;
  }

  private boolean isKept(Entry row) {
    if (question.required != null) {
      Cell base = cellsOf(question.required, row.group()).get(row.position());
      if (base == null || !base.has(Contribution.Kind.EVENT)) {
        return false;
      }
    }
    return question.having.stream()
        .allMatch(having -> having.test().test(row.values()[having.column()]));
  }

  /**
   * Of readings with neither groups nor buckets.
   *
   * @param rows of the same range, with every group if the question {@linkplain Question#addsUpRows
   *     adds them up}
   */
  double[] totals(Supplier<Readings> rows) {
    Metric.Frame frame = frame(Group.ALL, true, metric -> rows.get().sumOfRows(metric));
    return question.columns.stream().mapToDouble(metric -> metric.over(frame)[0]).toArray();
  }

  private double sumOfRows(Metric metric) {
    var sum = new ExactSum();
    groups()
        .forEach(
            group -> Arrays.stream(metric.over(frame(group, isFilled(), null))).forEach(sum::add));
    return sum.dividedBy(1);
  }

  /** A group's rows: at every position if filled, and else where it has data. */
  List<Entry> series(Group group, boolean filled) {
    Metric.Frame frame = frame(group, filled, null);
    List<double[]> columns = question.columns.stream().map(metric -> metric.over(frame)).toList();
    List<Entry> rows = new ArrayList<>(frame.positions().length);
    for (int i = 0; i < frame.positions().length; i++) {
      double[] values = new double[columns.size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = columns.get(column)[i];
      }
      rows.add(new Entry(group, frame.positions()[i], values));
    }
    return rows;
  }

  private Metric.Frame frame(
      Group group, boolean filled, @Nullable ToDoubleFunction<Metric> sumOfRows) {
    int[] positions =
        filled ? IntStream.range(0, timeline.positions()).toArray() : positionsOf(group);
    return new Metric.Frame(
        positions,
        leaf -> figures(leaf, group, positions),
        position ->
            timeline.passedAt(position, question.query.now()).toMillis() / MILLIS_PER_SECOND,
        sumOfRows);
  }

  private int[] positionsOf(Group group) {
    Set<Integer> positions = new TreeSet<>();
    cells.keySet().forEach(subject -> positions.addAll(cellsOf(subject, group).keySet()));
    return Ints.toArray(positions);
  }

  private double[] figures(Metric.Aggregate leaf, Group group, int[] positions) {
    Map<Integer, Cell> found = cellsOf(leaf.subject(), group);
    double[] figures = new double[positions.length];
    for (int i = 0; i < positions.length; i++) {
      Cell cell = found.get(positions[i]);
      figures[i] = cell == null ? Double.NaN : leaf.reading().of(cell, leaf.valueName());
      if (Double.isNaN(figures[i])
          && leaf.reading().isAmount()
          && Fills.carriesOver(question.query.fill())
          && hasData(group, positions[i])) {
        figures[i] = 0;
      }
    }
    Fills.apply(question.query.fill(), figures);
    return figures;
  }

  private boolean hasData(Group group, int position) {
    return cells.keySet().stream()
        .anyMatch(subject -> cellsOf(subject, group).containsKey(position));
  }

  private Map<Integer, Cell> cellsOf(Subject subject, Group group) {
    return cells
        .getOrDefault(subject, Map.of())
        .getOrDefault(subject.groupOf(group, question.groupBy), Map.of());
  }
}
