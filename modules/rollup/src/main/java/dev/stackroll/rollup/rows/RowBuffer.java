package dev.stackroll.rollup.rows;

import java.util.HashMap;
import java.util.Map;

/** Sums a worker's events into deltas. They are kept by partition, so no cut needs splitting. */
public final class RowBuffer {
  private Map<Integer, RowDeltas> byPartition = new HashMap<>();
  private int weight;

  public void add(StackOccurrence occurrence) {
    occurrence.contributions().forEach(this::add);
  }

  public void add(HitRowBuilder hits) {
    hits.forEach(this::add);
  }

  /** Adds all of another buffer, which must not be used again. */
  public void take(RowBuffer other) {
    if (byPartition.isEmpty()) {
      byPartition = other.byPartition;
      weight = other.weight;
      return;
    }
    other.byPartition.forEach((partition, rows) -> weight += rowsOf(partition).take(rows));
  }

  void add(RollupRow<?> delta) {
    weight += rowsOf(delta.key().partition()).add(delta);
  }

  private RowDeltas rowsOf(int partition) {
    return byPartition.computeIfAbsent(partition, fresh -> new RowDeltas());
  }

  /** Counts the rows held. A tag or a release in a stack's row takes as much room as a row. */
  public int weight() {
    return weight;
  }

  /**
   * Empties the buffer into a cut.
   *
   * @param positions for each lane with events in the buffer, the position of its last one
   */
  public Cut seal(Map<Integer, Long> positions) {
    var cut = new Cut(positions, byPartition);
    byPartition = new HashMap<>();
    weight = 0;
    return cut;
  }
}
