package dev.stackroll.model.bus;

/** A node's standing in its cluster. Thread-safe. */
public interface Membership {
  Layout layout();

  /** Throws a storage failure if, by this node's own clock, others may have taken over its work. */
  void requireLease();

  static Membership alone(int workers, int writers) {
    Layout layout = Layout.alone(workers, writers);
    return new Membership() {
      @Override
      public Layout layout() {
        return layout;
      }

      @Override
      public void requireLease() {}
    };
  }
}
