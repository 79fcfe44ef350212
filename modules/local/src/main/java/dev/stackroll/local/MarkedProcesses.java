package dev.stackroll.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The processes of one service, whoever started them, found by a mark in their command lines. */
record MarkedProcesses(String mark) {
  static final long POLL_MILLIS = 50;

  /** A killed process lingers only while the kernel finishes its disk writes. */
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(30);

  boolean includes(ProcessHandle process) {
    return ProcessTable.titleContains(process, mark);
  }

  List<ProcessHandle> list() {
    return ProcessTable.withTitleContaining(mark);
  }

  /** The process may be an unrelated one that has inherited the id. */
  static Optional<ProcessHandle> namedInPidFile(Path pidFile) throws IOException {
    try {
      return Files.readString(pidFile)
          .lines()
          .findFirst()
          .filter(line -> line.matches("\\d{1,10}"))
          .flatMap(line -> ProcessHandle.of(Long.parseLong(line)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  void killAll() throws IOException, InterruptedException {
    for (List<ProcessHandle> left = list(); !left.isEmpty(); left = list()) {
      left.forEach(ProcessHandle::destroyForcibly);
      for (ProcessHandle process : left) {
        if (!awaitEnd(process, KILL_TIMEOUT)) {
          throw new IOException("process " + process.pid() + " of an earlier run cannot be ended");
        }
      }
    }
  }

  static boolean awaitEnd(ProcessHandle process, Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!ProcessTable.hasEnded(process)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }
}
