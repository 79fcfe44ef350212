package dev.stackroll.model.bus;

/** Tells a node where it stands in its cluster. Implementations are thread-safe. */
public interface Membership {
  Layout layout();

  /** Throws a storage failure if, by this node's clock, others may have taken over its work. */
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
