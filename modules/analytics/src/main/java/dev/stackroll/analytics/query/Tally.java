package dev.stackroll.analytics.query;

import dev.stackroll.rollup.analytics.Measures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds the rollup rows and raw events of one sub-query into its cells, from any thread. */
final class Tally {
  /** A cell with only sums takes about this much, which is the unit of {@link Measures#weight}. */
  private static final int CELL_BYTES = 256;

  private final SubQuery query;
  private final Run run;
  private final Map<Group, Map<Integer, Cell>> groups = new HashMap<>();

  Tally(SubQuery query, Run run) {
    this.query = query;
    this.run = run;
  }

  synchronized void add(
      Instant time, Criterion.Lookup dimensions, Measures measures, long countedVisitors) {
    Cell cell = cellAt(time, dimensions);
    int before = cell.measures().weight();
    cell.add(measures, countedVisitors);
    run.hold((long) (cell.measures().weight() - before) * CELL_BYTES);
  }

  synchronized void gather(
      Instant time, Criterion.Lookup dimensions, List<Statistic.Sample> samples) {
    if (!samples.isEmpty()) {
      run.hold(cellAt(time, dimensions).gather(query.statistics(), samples));
    }
  }

  private Cell cellAt(Instant time, Criterion.Lookup dimensions) {
    List<@Nullable String> values = new ArrayList<>(query.groupBy().size());
    query.groupBy().forEach(name -> values.add(dimensions.valueOf(name)));
    return groups
        .computeIfAbsent(new Group(values), this::newGroup)
        .computeIfAbsent(query.timeline().positionOf(time), position -> newCell());
  }

  private Map<Integer, Cell> newGroup(Group group) {
    Limit.GROUPS.check(groups.size() + 1L);
    run.hold(
        CELL_BYTES
            + group.values().stream().mapToLong(value -> value == null ? 0 : value.length()).sum());
    return new HashMap<>(2);
  }

  private Cell newCell() {
    run.hold(CELL_BYTES * (1L + query.statistics().size()));
    return new Cell(query.visitors() == SubQuery.Visitors.CEILING);
  }

  /** Gives each group's cells by their position. Call it once everything is added. */
  synchronized Map<Group, Map<Integer, Cell>> finish() {
    groups.values().forEach(cells -> cells.values().removeIf(Cell::isEmpty));
    groups.values().removeIf(Map::isEmpty);
    return groups;
  }

  /** Finds a value that some rollup row had no room for. */
  synchronized Optional<String> lostValue() {
    return query.valueNames().stream()
        .filter(
            name ->
                groups.values().stream()
                    .flatMap(cells -> cells.values().stream())
                    .anyMatch(cell -> cell.measures().values().mayHaveLost(name)))
        .findFirst();
  }
}
