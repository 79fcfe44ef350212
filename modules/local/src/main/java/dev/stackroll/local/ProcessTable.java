package dev.stackroll.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads what {@link ProcessHandle} leaves out: whether a process is a zombie, and the title that it
 * gives itself. Only its title tells which server a PostgreSQL backend belongs to.
 */
final class ProcessTable {
  private ProcessTable() {}

  static List<ProcessHandle> withTitleContaining(String text) {
    if (ServiceAccount.IS_LINUX) {
      return ProcessHandle.allProcesses()
          .filter(p -> readProcFile(p, "cmdline").contains(text))
          .toList();
    }
    return ps().lines()
        .filter(line -> line.contains(text))
        .flatMap(line -> ProcessHandle.of(Long.parseLong(line.strip().split(" ", 2)[0])).stream())
        .toList();
  }

  static boolean titleContains(ProcessHandle process, String text) {
    return ServiceAccount.IS_LINUX
        ? process.isAlive() && readProcFile(process, "cmdline").contains(text)
        : withTitleContaining(text).contains(process);
  }

  /** In a container whose first process collects no orphans, a zombie stays alive for good. */
  static boolean hasEnded(ProcessHandle process) {
    return !process.isAlive()
        || (ServiceAccount.IS_LINUX && readProcFile(process, "status").contains("State:\tZ"));
  }

  private static String readProcFile(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }

  private static String ps() {
    try {
      Process ps = new ProcessBuilder("/bin/ps", "-axww", "-o", "pid=", "-o", "command=").start();
      return new String(ps.getInputStream().readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
