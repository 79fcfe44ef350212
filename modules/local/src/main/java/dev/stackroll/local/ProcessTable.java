package dev.stackroll.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What {@link ProcessHandle} leaves out: the title that a process gives itself, which is all that
 * tells whose a PostgreSQL backend is, and whether a process is a zombie.
 */
final class ProcessTable {
  private ProcessTable() {}

  static List<ProcessHandle> showing(String text) {
    if (ServiceAccount.LINUX) {
      return ProcessHandle.allProcesses().filter(p -> read(p, "cmdline").contains(text)).toList();
    }
    return ps().lines()
        .filter(line -> line.contains(text))
        .flatMap(line -> ProcessHandle.of(Long.parseLong(line.strip().split(" ", 2)[0])).stream())
        .toList();
  }

  static boolean shows(ProcessHandle process, String text) {
    return ServiceAccount.LINUX
        ? process.isAlive() && read(process, "cmdline").contains(text)
        : showing(text).contains(process);
  }

  /** In a container whose first process collects no orphans, a zombie stays alive for good. */
  static boolean hasEnded(ProcessHandle process) {
    return !process.isAlive()
        || (ServiceAccount.LINUX && read(process, "status").contains("State:\tZ"));
  }

  private static String read(ProcessHandle process, String file) {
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
