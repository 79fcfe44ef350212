package dev.stackroll.bench.ingest;

/** One way for some workers' events to reach the rollup tables exactly once. */
public interface RollupPath extends AutoCloseable {
  /** Each worker takes its share of each flush. Gives the row writes, once all are committed. */
  long write(RollupWorkload workload, int flushes);

  @Override
  void close();
}
