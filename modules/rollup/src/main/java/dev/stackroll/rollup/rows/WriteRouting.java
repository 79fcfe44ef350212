package dev.stackroll.rollup.rows;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Assigns lanes to workers and partitions to writers. Stored positions depend on the numbers of
 * lanes and partitions, so those can never change.
 */
public final class WriteRouting {
  public static final int LANES = 64;
  public static final int PARTITIONS = 64;
  public static final List<Integer> ALL_PARTITIONS =
      IntStream.range(0, PARTITIONS).boxed().toList();

  private WriteRouting() {}

  public static int workerOf(int lane, int workers) {
    return lane % workers;
  }

  public static List<Integer> lanesOf(int worker, int workers) {
    return IntStream.range(0, LANES).filter(l -> workerOf(l, workers) == worker).boxed().toList();
  }

  public static List<Integer> partitionsOf(List<Integer> ownWriters, int writers) {
    return ALL_PARTITIONS.stream().filter(p -> ownWriters.contains(writerOf(p, writers))).toList();
  }

  static int writerOf(int partition, int writers) {
    return partition % writers;
  }

  /** A stack's id is a hash already, so its first byte is as good as any. */
  static int partitionOfStack(String stackId) {
    return HexFormat.fromHexDigits(stackId, 0, 2) % PARTITIONS;
  }
}
