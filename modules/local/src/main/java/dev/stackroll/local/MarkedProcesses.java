package dev.stackroll.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The processes of one service, whoever started them, known by the mark in their command lines. */
record MarkedProcesses(String mark) {
  static final long POLL_MILLIS = 50;

  /** A killed process lingers only while the kernel finishes its disk writes. */
  private static final Duration KILL_LIMIT = Duration.ofSeconds(30);

  boolean includes(ProcessHandle process) {
    return ProcessTable.shows(process, mark);
  }

  List<ProcessHandle> list() {
    return ProcessTable.showing(mark);
  }

  /** The process that a pid file names, which may be a stranger that has inherited the id. */
  static Optional<ProcessHandle> namedIn(Path pidFile) throws IOException {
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
        if (!awaitEnd(process, KILL_LIMIT)) {
          throw new IOException("process " + process.pid() + " of an earlier run cannot be ended");
        }
      }
    }
  }

  static boolean awaitEnd(ProcessHandle process, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!ProcessTable.hasEnded(process)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }
}
