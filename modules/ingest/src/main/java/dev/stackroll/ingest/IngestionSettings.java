package dev.stackroll.ingest;

import dev.stackroll.model.Problem;
import dev.stackroll.rollup.rows.WriteRouting;
import java.time.Duration;

/**
 * The sizes of the write path. Any of them may change between starts, even after a crash.
 *
 * @param maxJournalBytes the compressed size of the journal from which posts are refused
 * @param maxBufferedRows the limit for all workers together. A worker that fills its share requests
 *     a flush round.
 */
public record IngestionSettings(
    int workers,
    int rollupWriters,
    Duration flushInterval,
    long maxJournalBytes,
    int maxBufferedRows) {

  public static final IngestionSettings DEFAULT =
      new IngestionSettings(1, 1, Duration.ofSeconds(2), 4L << 30, 100_000);

  public IngestionSettings {
    requireFromOneTo(WriteRouting.LANES, workers, "workers");
    requireFromOneTo(WriteRouting.PARTITIONS, rollupWriters, "rollup-writers");
    require(flushInterval.toMillis() >= 1, "flush-interval", "at least a millisecond");
    require(maxJournalBytes >= 1, "max-journal-size", "at least a byte");
    require(maxBufferedRows >= 1, "max-buffered-rows", "at least 1");
  }

  private static void requireFromOneTo(int most, int value, String setting) {
    require(value >= 1 && value <= most, setting, "from 1 to " + most);
  }

  private static void require(boolean holds, String setting, String rule) {
    if (!holds) {
      throw new Problem(
          Problem.Code.MISCONFIGURED, "ingestion.%s must be %s.".formatted(setting, rule));
    }
  }
}
