package dev.stackroll.local;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;

/** Signals for the processes that a test has started. */
final class Faults {
  private Faults() {}

  static void kill(ProcessHandle process) {
    process.destroyForcibly();
    await().until(() -> ProcessTable.hasEnded(process));
  }

  static void freeze(ProcessHandle process) throws IOException, InterruptedException {
    ExternalCommands.output(List.of("/bin/sh", "-c", "kill -s STOP " + process.pid()));
  }
}
