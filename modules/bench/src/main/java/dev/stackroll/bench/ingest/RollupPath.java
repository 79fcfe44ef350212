package dev.stackroll.bench.ingest;

import dev.stackroll.rollup.rows.StackOccurrence;
import java.util.List;

/** One way for some workers' events to reach the rollup tables exactly once. */
public interface RollupPath extends AutoCloseable {
  /** Each worker takes its share of each flush. Gives the row writes, once all are committed. */
  long write(List<List<StackOccurrence>> flushes);

  @Override
  void close();

  static List<StackOccurrence> shareOf(List<StackOccurrence> flush, int worker, int workers) {
    return flush.subList(flush.size() * worker / workers, flush.size() * (worker + 1) / workers);
  }
}
