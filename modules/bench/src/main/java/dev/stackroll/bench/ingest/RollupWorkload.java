package dev.stackroll.bench.ingest;

import dev.stackroll.postgres.Database;
import dev.stackroll.rollup.rows.RowBuffer;

/** Numbered events that are decoded already, and wait to be summed into rollup rows. */
public interface RollupWorkload {
  long PROJECT = 1;

  /** The default flush interval brings this many at 10,000 events a second. */
  int EVENTS_PER_FLUSH = 20_000;

  /** Stores what the rows need to find in an empty schema. */
  default void prepare(Database database) {}

  RowBuffer sum(int from, int to);

  /** Fails unless the stored rows hold exactly the first so many events. */
  void checkRows(Database database, int events);

  default RowBuffer sumShare(int flush, int worker, int workers) {
    int first = flush * EVENTS_PER_FLUSH;
    return sum(
        first + EVENTS_PER_FLUSH * worker / workers,
        first + EVENTS_PER_FLUSH * (worker + 1) / workers);
  }
}
