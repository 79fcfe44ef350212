package dev.stackroll.bench.start;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proportional set sizes in megabytes, so a page that several processes share counts once.
 *
 * @param elasticsearch includes the launcher that waits for it
 * @param postgres includes all of its backends
 */
record MemoryUse(double server, double elasticsearch, double postgres) {
  private static final Pattern PSS = Pattern.compile("^Pss: +(\\d+) kB$", Pattern.MULTILINE);

  static MemoryUse of(ProcessHandle server) {
    double elasticsearch = 0;
    double postgres = 0;
    for (ProcessHandle store : server.descendants().toList()) {
      if (store.info().command().orElse("").endsWith("/postgres")) {
        postgres += megabytes(store);
      } else {
        elasticsearch += megabytes(store);
      }
    }
    var memory = new MemoryUse(megabytes(server), elasticsearch, postgres);
    if (memory.server == 0 || elasticsearch == 0 || postgres == 0) {
      throw new IllegalStateException("Weighing all three needs Linux's /proc, and gave " + memory);
    }
    return memory;
  }

  double total() {
    return server + elasticsearch + postgres;
  }

  private static double megabytes(ProcessHandle process) {
    try {
      Matcher pss =
          PSS.matcher(Files.readString(Path.of("/proc/" + process.pid(), "smaps_rollup")));
      return pss.find() ? Long.parseLong(pss.group(1)) * 1024 / 1e6 : 0;
    } catch (IOException failure) {
      if (process.isAlive()) {
        throw new UncheckedIOException(failure);
      }
      return 0;
    }
  }
}
