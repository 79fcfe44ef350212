package dev.stackroll.analytics.query;

import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import dev.stackroll.rollup.analytics.Contribution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The sub-queries of one range, joined on group and bucket.
 *
 * @param cells for each subject, by group and then by position
 */
record Readings(
    Question question,
    Timeline timeline,
    Map<Metric.Subject, Map<Group, Map<Integer, Cell>>> cells,
    QueryPlan plan) {
  private static final int ENTRY_BYTES = 56;

  /** The rows that the question keeps, in its order. */
  List<Entry> rows(Run run) {
    Set<Group> groups = new HashSet<>();
    cells.values().forEach(tally -> groups.addAll(tally.keySet()));
    Limit.GROUPS.check(groups.size());
    boolean filled = timeline.hasBuckets() && question.query.fill() != AnalyticsQuery.Fill.NONE;
    if (filled && question.groupBy.isEmpty()) {
      groups.add(Group.ALL);
    }
    if (question.query.has(AnalyticsQuery.Option.OMIT_MISSING)) {
      groups.removeIf(Group::hasMissing);
    }
    if (filled) {
      Limit.FILLED_ROWS.check((long) groups.size() * timeline.positions());
    }
    List<Entry> rows = new ArrayList<>();
    for (Group group : groups) {
      List<Entry> series = series(group, filled);
      run.hold(series.size() * (ENTRY_BYTES + (long) Double.BYTES * question.columns.size()));
      series.stream().filter(this::isKept).forEach(rows::add);
    }
    rows.sort(question.order);
    return rows;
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

  /** Of readings with neither groups nor buckets. */
  double[] totals() {
    return series(Group.ALL, true).get(0).values();
  }

  /** A group's rows: at every position if filled, and else where it has data. */
  List<Entry> series(Group group, boolean filled) {
    int[] positions =
        filled
            ? IntStream.range(0, timeline.positions()).toArray()
            : cells.keySet().stream()
                .flatMap(subject -> cellsOf(subject, group).keySet().stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .sorted()
                .toArray();
    List<double[]> columns =
        question.columns.stream()
            .map(metric -> metric.over(leaf -> figures(leaf, group, positions)))
            .toList();
    List<Entry> rows = new ArrayList<>(positions.length);
    for (int i = 0; i < positions.length; i++) {
      double[] values = new double[columns.size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = columns.get(column)[i];
      }
      rows.add(new Entry(group, positions[i], values));
    }
    return rows;
  }

  private double[] figures(Metric.Aggregate leaf, Group group, int[] positions) {
    Map<Integer, Cell> found = cellsOf(leaf.subject(), group);
    double[] figures = new double[positions.length];
    for (int i = 0; i < positions.length; i++) {
      Cell cell = found.get(positions[i]);
      figures[i] = cell == null ? Double.NaN : leaf.figure().of(cell, leaf.valueName());
    }
    Fills.apply(question.query.fill(), figures);
    return figures;
  }

  private Map<Integer, Cell> cellsOf(Metric.Subject subject, Group group) {
    return cells.getOrDefault(subject, Map.of()).getOrDefault(group, Map.of());
  }
}
