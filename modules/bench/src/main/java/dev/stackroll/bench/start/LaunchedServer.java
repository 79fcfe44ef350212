package dev.stackroll.bench.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** {@code scripts/run} as a user starts it: with default settings, and so with private stores. */
final class LaunchedServer implements AutoCloseable {
  private final Process process;

  /** Returns once the server has said that it is ready. It gives up by itself if a store hangs. */
  LaunchedServer(Path dataDir, String... options) throws IOException {
    Path script = Path.of(System.getProperty("stackroll.home", "."), "scripts/run");
    // The checkout's own settings file could name outside stores.
    var builder = new ProcessBuilder(script.toString(), "--config", "/dev/null");
    builder.command().addAll(List.of(options));
    Map<String, String> environment = builder.environment();
    environment
        .keySet()
        .removeIf(name -> name.startsWith("STACKROLL_") && !name.equals("STACKROLL_POSTGRES_BIN"));
    environment.put("STACKROLL_DATA_DIR", dataDir.toString());
    environment.put("STACKROLL_HTTP_PORT", "0");
    process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    if (process.inputReader(UTF_8).lines().noneMatch(line -> line.endsWith(" is ready."))) {
      throw new IOException("The server ended before it was ready; its log is above.");
    }
  }

  MemoryUse memory() {
    return MemoryUse.of(process.toHandle());
  }

  @Override
  public void close() {
    // Process.destroy would also close its output, to which it may still be writing.
    process.toHandle().destroy();
    process.onExit().join();
  }
}
