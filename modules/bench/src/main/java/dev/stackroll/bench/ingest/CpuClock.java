package dev.stackroll.bench.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** The CPU time that something has used since this clock was made. */
final class CpuClock {
  /** Linux counts the time of a process in ticks. */
  private static final double MICROS_PER_TICK = 10_000;

  private final DoubleSupplier micros;
  private final double start;

  private CpuClock(DoubleSupplier micros) {
    this.micros = micros;
    this.start = micros.getAsDouble();
  }

  /** Leaves out the stores and servers that this process started. */
  static CpuClock ofThisProcess() {
    return new CpuClock(
        () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e3);
  }

  /** Includes all descendants, even those that have ended, which only {@code /proc} tells. */
  static CpuClock of(ProcessHandle process) {
    checkState(ticks(process) > 0, "Reading a process's CPU time needs Linux's /proc.");
    return new CpuClock(
        () ->
            MICROS_PER_TICK
                * Stream.concat(Stream.of(process), process.descendants())
                    .mapToLong(CpuClock::ticks)
                    .sum());
  }

  double microsPerEvent(int events) {
    return (micros.getAsDouble() - start) / events;
  }

  private static long ticks(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      // These four fields are the user and system time of the process and its ended children.
      return Splitter.on(' ')
          .splitToStream(stat.substring(stat.lastIndexOf(')') + 2))
          .skip(11)
          .limit(4)
          .mapToLong(Long::parseLong)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
