package dev.stackroll.rollup;

import java.util.HashMap;
import java.util.Map;

/** Sums a worker's events into deltas. They are kept by partition, so no cut needs splitting. */
public final class RowBuffer {
  private Map<Integer, Rows> byPartition = new HashMap<>();
  private int weight;

  public void add(Occurrence occurrence) {
    for (Row<?> delta : occurrence.contributions()) {
      weight += byPartition.computeIfAbsent(delta.key().partition(), p -> new Rows()).add(delta);
    }
  }

  /** The rows held. A tag or a release in a stack's row takes as much room, and counts as one. */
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
