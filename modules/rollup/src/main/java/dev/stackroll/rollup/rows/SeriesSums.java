package dev.stackroll.rollup.rows;

import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.rollup.measures.HitContribution;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.sketch.VisitorSketch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One project's sums for the times that share a bucket in every tier. A page view adds to some
 * eighty sums, so each is found by its values alone, and a {@link Series} is made only at the end.
 */
final class SeriesSums {
  private record ContributionType(int rulesVersion, HitContribution.Kind kind, String event) {}

  private record TableKey(int definition, String event) {}

  /** A definition's sums for one event. A lone dimension's value is its own key. */
  private record Table(List<String> dimensions, Map<@Nullable Object, RunningSum> sums) {
    @Nullable Object keyOf(Map<String, String> values) {
      if (dimensions.size() == 1) {
        return values.get(dimensions.get(0));
      }
      List<@Nullable String> key = new ArrayList<>(dimensions.size());
      dimensions.forEach(name -> key.add(values.get(name)));
      return key;
    }

    @SuppressWarnings("unchecked") // keyOf makes only lists of strings.
    List<@Nullable String> valuesOf(@Nullable Object key) {
      return key instanceof List<?> values
          ? (List<@Nullable String>) values
          : Collections.singletonList((String) key);
    }
  }

  /** A running sum. It adds visitors in bulk, because each addition copies the sketch's list. */
  private static final class RunningSum {
    private static final int MAX_WAITING = 4_096;

    private final Measures measures;
    private final List<VisitorSketch> waiting = new ArrayList<>();

    RunningSum(Measures first) {
      measures = first.copy();
    }

    void add(Measures more) {
      measures.addAllButVisitors(more);
      if (!more.visitors().isEmpty()) {
        waiting.add(more.visitors());
        if (waiting.size() == MAX_WAITING) {
          addWaiting();
        }
      }
    }

    Measures sum() {
      if (!waiting.isEmpty()) {
        addWaiting();
      }
      return measures;
    }

    private void addWaiting() {
      measures.visitors().addAll(waiting);
      waiting.clear();
    }
  }

  private final long projectId;
  private final Predicate<RollupDefinition> wanted;
  private final Map<TableKey, Table> tables = new HashMap<>();
  private final Map<ContributionType, List<Table>> tablesByType = new HashMap<>();

  SeriesSums(long projectId, Predicate<RollupDefinition> wanted) {
    this.projectId = projectId;
    this.wanted = wanted;
  }

  /** Returns the number of sums that the contribution opened. */
  int add(HitContribution contribution, AnalyticsRules rules) {
    int opened = 0;
    for (Table table : tablesOf(contribution, rules)) {
      Object key = table.keyOf(contribution.dimensions());
      RunningSum sum = table.sums().get(key);
      if (sum == null) {
        table.sums().put(key, new RunningSum(contribution.measures()));
        opened++;
      } else {
        sum.add(contribution.measures());
      }
    }
    return opened;
  }

  void forEach(BiConsumer<Series, Measures> action) {
    tables.forEach(
        (of, table) -> {
          for (var sum : table.sums().entrySet()) {
            var series =
                new Series(projectId, of.definition(), of.event(), table.valuesOf(sum.getKey()));
            action.accept(series, sum.getValue().sum());
          }
        });
  }

  private List<Table> tablesOf(HitContribution contribution, AnalyticsRules rules) {
    return tablesByType.computeIfAbsent(
        new ContributionType(rules.version(), contribution.kind(), contribution.event()),
        type ->
            rules.definitions().stream()
                .filter(wanted)
                .filter(definition -> definition.countsEvent(type.event()))
                .filter(definition -> definition.dimensions().stream().allMatch(type.kind()::knows))
                .map(
                    definition ->
                        tables.computeIfAbsent(
                            new TableKey(definition.id(), type.event()),
                            fresh -> new Table(definition.dimensions(), new HashMap<>())))
                .toList());
  }
}
