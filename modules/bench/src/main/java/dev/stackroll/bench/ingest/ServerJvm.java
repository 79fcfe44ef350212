package dev.stackroll.bench.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A {@link ServerMain} in a JVM of its own, with the heap and the collector of the start scripts.
 */
public final class ServerJvm implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 512;

  /** More options for the server's JVM, such as a profiler's. */
  private static final String OPTIONS_VARIABLE = "STACKROLL_BENCH_SERVER_OPTS";

  private final Process process;
  private final BufferedReader output;
  private final int port;

  /** The variables are its only {@code STACKROLL_*} settings. */
  public ServerJvm(Map<String, String> variables) throws IOException {
    this(variables, ServerMain.Commits.GROUPED);
  }

  ServerJvm(Map<String, String> variables, ServerMain.Commits commits) throws IOException {
    var launch = new ProcessBuilder(command(commits));
    launch.environment().keySet().removeIf(variable -> variable.startsWith("STACKROLL_"));
    launch.environment().putAll(variables);
    process = launch.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    output = process.inputReader(UTF_8);
    port = nextNumber();
  }

  private static List<String> command(ServerMain.Commits commits) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+UseParallelGC");
    String options = System.getenv().getOrDefault(OPTIONS_VARIABLE, "");
    Splitter.on(' ').omitEmptyStrings().split(options).forEach(command::add);
    command.addAll(List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ServerMain.class.getName(), commits.name()));
    return command;
  }

  public int port() {
    return port;
  }

  CpuClock cpuClock() {
    return CpuClock.of(process.toHandle());
  }

  /** Stops the server, which must have lasted until now. */
  public void stopAndReportHeap(dev.stackroll.bench.BenchmarkReport report) throws IOException {
    process.getOutputStream().close();
    report.line(
        "Server heap, of %d MiB: at most %d in use, and at most %d after a full collection.",
        HEAP_MEGABYTES, nextNumber(), nextNumber());
    process.onExit().join();
  }

  /** A profiler or the JVM may print lines of its own. */
  private int nextNumber() throws IOException {
    for (String text; (text = output.readLine()) != null; ) {
      Integer number = Ints.tryParse(text);
      if (number != null) {
        return number;
      }
    }
    throw new IllegalStateException("The server has died; its log is above.");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
