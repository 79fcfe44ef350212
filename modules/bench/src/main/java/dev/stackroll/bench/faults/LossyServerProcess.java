package dev.stackroll.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackroll.bench.ServerLaunch;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;

/** A {@link LossyServer} in a JVM of its own, with random numbers of workers and writers. */
public final class LossyServerProcess {
  /** A pool of one takes other code paths, and 64 leaves each member one lane or partition. */
  private static final int[] POOL_SIZES = {1, 1, 2, 3, 4, 5, 8, 13, 64};

  /** The small limit makes full buffers start flush rounds between those of the timer. */
  private static final int[] BUFFERED_ROWS = {500, 100_000};

  /** The server lives for seconds, so a quick start counts for more than a high speed. */
  private static final List<String> JVM_OPTIONS =
      List.of("-Xmx512m", "-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1");

  private final Process process;
  private final Path log;
  private final int port;

  public LossyServerProcess(Map<String, String> settings, Path log, Random random)
      throws Exception {
    ProcessBuilder builder =
        ServerLaunch.jvm(JVM_OPTIONS, LossyServer.class, settings)
            .redirectError(Redirect.appendTo(log.toFile()));
    Map<String, String> environment = builder.environment();
    // The interval is short, so that many faults strike in the middle of a flush.
    environment.put("STACKROLL_INGESTION_FLUSH_INTERVAL", "250ms");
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

  public int port() {
    return port;
  }

  /** Returns once every step has lost a reply. */
  void loseBusReplies() throws Exception {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    nextLine("a request to every step of the write path");
  }

  /** Java itself can send only TERM and KILL. */
  public void signal(String name) throws Exception {
    Process sender =
        new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid())).start();
    if (sender.waitFor() != 0) {
      throw new IOException("The server could not be sent SIG" + name + "; see " + log);
    }
  }

  public void onExit(Runnable action) {
    var unused = process.onExit().thenRun(action);
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  public void terminate() throws Exception {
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
