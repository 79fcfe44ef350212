package dev.stackroll.rollup.rows;

/**
 * A stored row, or a delta to one. Both add up in the same way, and in any order.
 *
 * @param <R> the implementing class
 */
public interface RollupRow<R extends RollupRow<R>> {
  /** Names a row. Each kind of row has a key class of its own, so kinds never collide. */
  interface Key {
    int partition();
  }

  Key key();

  /** Changes this row, and keeps no reference to anything mutable in the other. */
  void add(R other);

  R copy();

  /** Returns its cost in memory, as a multiple of a plain row's. */
  default int weight() {
    return 1;
  }
}
