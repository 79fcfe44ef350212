package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;

/** One life of the server, in a JVM of its own, with its own numbers of workers and writers. */
final class LossyServerProcess {
  /** One of each takes another path than several, and 64 leaves each with one lane or partition. */
  private static final int[] POOL_SIZES = {1, 1, 2, 3, 4, 5, 8, 13, 64};

  /** The small one makes full buffers call rounds between those of the timer. */
  private static final int[] BUFFERED_ROWS = {500, 100_000};

  private final Process process;
  private final Path log;
  private final int port;

  LossyServerProcess(Map<String, String> settings, Path log, Random random) throws Exception {
    var builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseParallelGC",
                // It lives for seconds, so a quick start counts for more than a high speed.
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LossyServer.class.getName())
            .redirectError(Redirect.appendTo(log.toFile()));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("STACKROLL_"));
    environment.putAll(settings);
    environment.putIfAbsent("STACKROLL_INGESTION_WORKERS", oneOf(POOL_SIZES, random));
    environment.putIfAbsent("STACKROLL_INGESTION_ROLLUP_WRITERS", oneOf(POOL_SIZES, random));
    environment.putIfAbsent("STACKROLL_INGESTION_MAX_BUFFERED_ROWS", oneOf(BUFFERED_ROWS, random));
    this.log = log;
    this.process = builder.start();
    try {
      this.port = Integer.parseInt(nextLine("the server to start"));
    } catch (Exception failure) {
      kill();
      throw failure;
    }
  }

  private static String oneOf(int[] choices, Random random) {
    return Integer.toString(choices[random.nextInt(choices.length)]);
  }

  int port() {
    return port;
  }

  /** Returns once every step has lost a reply. */
  void loseBusReplies() throws Exception {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    nextLine("a request to every step of the write path");
  }

  /** Java itself can send only TERM and KILL. */
  void signal(String name) throws Exception {
    Process sender =
        new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid())).start();
    if (sender.waitFor() != 0) {
      throw new IOException("The server could not be sent SIG" + name + "; see " + log);
    }
  }

  void onExit(Runnable action) {
    var unused = process.onExit().thenRun(action);
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void terminate() throws Exception {
    // Process.destroy would also close its input, which ends it at once.
    process.toHandle().destroy();
    BoundedWait.await("the server to stop", process.onExit());
  }

  private String nextLine(String awaited) throws Exception {
    var reading = new FutureTask<>(process.inputReader(UTF_8)::readLine);
    new Thread(reading, "server-output").start();
    String line = BoundedWait.await(awaited, reading);
    if (line == null) {
      throw new IOException("The server ended by itself; see " + log);
    }
    return line;
  }
}
