package dev.stackroll.analytics.query.result;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.model.TimeRange;
import dev.stackroll.rollup.measures.Measures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the rollup rows and raw events of one sub-query into its cells, from any thread. */
public final class CellCollector {
  /** A cell with only sums takes about this much, which is the unit of {@link Measures#weight}. */
  private static final int CELL_BYTES = 256;

  private final SubQuery query;
  private final QueryBudget budget;
  private final Map<GroupKey, Map<Integer, ResultCell>> groups = new HashMap<>();
  private final Map<String, TimeRange> spansOfUnknownCurrency = new HashMap<>();
  private @Nullable String lostValue;

  public CellCollector(SubQuery query, QueryBudget budget) {
    this.query = query;
    this.budget = budget;
  }

  public synchronized void add(
      Instant time, DimensionFilter.Lookup dimensions, Measures measures, long countedVisitors) {
    ResultCell cell = cellAt(time, dimensions);
    int before = cell.measures().weight();
    cell.add(measures, countedVisitors);
    query.valueNames().stream()
        .filter(cell.measures().values()::mayHaveLost)
        .forEach(this::noteLostValue);
    budget.holdBytes((long) (cell.measures().weight() - before) * CELL_BYTES);
  }

  public synchronized void gather(
      Instant time,
      DimensionFilter.Lookup dimensions,
      String currency,
      List<RawStatistic.Sample> samples) {
    if (!samples.isEmpty()) {
      budget.holdBytes(cellAt(time, dimensions).gather(query.statistics(), currency, samples));
    }
  }

  private ResultCell cellAt(Instant time, DimensionFilter.Lookup dimensions) {
    List<@Nullable String> values = new ArrayList<>(query.groupBy().size());
    query.groupBy().forEach(name -> values.add(dimensions.valueOf(name)));
    return groups
        .computeIfAbsent(new GroupKey(values), this::newGroup)
        .computeIfAbsent(query.timeline().positionOf(time), position -> newCell());
  }

  private Map<Integer, ResultCell> newGroup(GroupKey group) {
    long characters =
        group.values().stream().mapToLong(value -> value == null ? 0 : value.length()).sum();
    budget.holdGroup(CELL_BYTES + characters, query.groupBy(), groups.keySet());
    return new HashMap<>(2);
  }

  private ResultCell newCell() {
    budget.holdBytes(CELL_BYTES);
    return new ResultCell(query.visitors() == VisitorAccuracy.CEILING);
  }

  /** Gives each group's cells by their position. Call it once everything is added. */
  public synchronized Map<GroupKey, Map<Integer, ResultCell>> finish() {
    groups.values().forEach(cells -> cells.values().removeIf(ResultCell::isEmpty));
    groups.values().removeIf(Map::isEmpty);
    return groups;
  }

  public synchronized void noteLostValue(String name) {
    lostValue = name;
  }

  /** Finds a value that some rollup row or cell had no room for. */
  public synchronized @Nullable String lostValue() {
    return lostValue;
  }

  public synchronized void noteUnknownCurrency(String valueName, TimeRange row) {
    spansOfUnknownCurrency.merge(valueName, row, TimeRange::span);
  }

  /** Gives, for each value that has sums of an unknown currency, the time that their rows span. */
  public synchronized Map<String, TimeRange> spansOfUnknownCurrency() {
    return Map.copyOf(spansOfUnknownCurrency);
  }
}
