package dev.stackroll.model.bus;

/** Tells a node where it stands in its cluster. Implementations are thread-safe. */
public interface Membership {
  Layout layout();

  /** Throws a storage failure if, by this node's clock, others may have taken over its work. */
  void requireLease();

  static Membership alone(int workers, int writers) {
    return new Alone(Layout.alone(workers, writers));
  }

  /** A server on its own needs no lease. */
  record Alone(Layout layout) implements Membership {
    @Override
    public void requireLease() {}
  }
}
