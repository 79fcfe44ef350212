package dev.stackroll.bench.ingest;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** The CPU time that something has used since this clock was made. */
final class CpuClock {
  /** The unit of Linux's process accounts. */
  private static final double MICROS_A_TICK = 10_000;

  private final DoubleSupplier micros;
  private final double start;

  private CpuClock(DoubleSupplier micros) {
    this.micros = micros;
    this.start = micros.getAsDouble();
  }

  /** Without the stores and servers that it started. */
  static CpuClock ofThisProcess() {
    return new CpuClock(
        () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e3);
  }

  /** With all its descendants, even those that have ended, which only {@code /proc} tells. */
  static CpuClock of(ProcessHandle process) {
    if (ticks(process) == 0) {
      throw new IllegalStateException("Reading a process's CPU time needs Linux's /proc.");
    }
    return new CpuClock(
        () ->
            MICROS_A_TICK
                * Stream.concat(Stream.of(process), process.descendants())
                    .mapToLong(CpuClock::ticks)
                    .sum());
  }

  double microsEach(int events) {
    return (micros.getAsDouble() - start) / events;
  }

  private static long ticks(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      // After the name: user and system time, of the process and of its ended children.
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
