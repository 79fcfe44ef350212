package dev.stackroll.rollup.rows;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Deltas of every kind, at most one for each row. */
public final class RowDeltas {
  private final Map<RollupRow.Key, RollupRow<?>> byKey = new HashMap<>();

  /**
   * Merges a delta into its row, and returns the weight gained. The delta stays as it was, because
   * a cut may be sent again.
   */
  public <R extends RollupRow<R>> int add(RollupRow<R> delta) {
    return add(delta, true);
  }

  /** Adds rows without copying them, and returns the weight gained. Nobody else may keep them. */
  int take(RowDeltas others) {
    int gained = 0;
    for (RollupRow<?> delta : others.byKey.values()) {
      gained += add(delta, false);
    }
    return gained;
  }

  @SuppressWarnings("unchecked") // Equal keys belong to rows of one class.
  private <R extends RollupRow<R>> int add(RollupRow<R> delta, boolean shared) {
    R present = (R) byKey.get(delta.key());
    if (present == null) {
      byKey.put(delta.key(), shared ? delta.copy() : delta);
      return delta.weight();
    }
    int before = present.weight();
    present.add((R) delta);
    return present.weight() - before;
  }

  public void addAll(RowDeltas others) {
    others.byKey.values().forEach(delta -> add(delta));
  }

  public <R extends RollupRow<R>> List<R> ofKind(Class<R> kind) {
    return byKey.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public Set<RollupRow.Key> keys() {
    return byKey.keySet();
  }

  public int size() {
    return byKey.size();
  }
}
