package dev.stackroll.cluster;

/** Tells a node where it stands in its cluster. Implementations are thread-safe. */
public interface ClusterMembership {
  ClusterLayout layout();

  /** Throws a storage failure if, by this node's clock, others may have taken over its work. */
  void requireLease();

  static ClusterMembership alone(int workers, int writers) {
    return new Alone(ClusterLayout.alone(workers, writers));
  }

  /** A server on its own needs no lease. */
  record Alone(ClusterLayout layout) implements ClusterMembership {
    @Override
    public void requireLease() {}
  }
}
