package dev.stackroll.bench.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.stackroll.bench.BenchmarkReport;
import dev.stackroll.bench.ServerLaunch;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a {@link ServerMain} with the heap and the collector of the start scripts. */
public final class ServerJvm implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 512;

  /** This variable holds more options for the server's JVM, such as a profiler's. */
  private static final String OPTIONS_VARIABLE = "STACKROLL_BENCH_SERVER_OPTS";

  private final Process process;
  private final BufferedReader output;
  private final int port;

  public ServerJvm(Map<String, String> settings, ServerMain.Commits commits) throws IOException {
    List<String> options = new ArrayList<>(List.of("-XX:+UseParallelGC"));
    String moreOptions = System.getenv().getOrDefault(OPTIONS_VARIABLE, "");
    Splitter.on(' ').omitEmptyStrings().split(moreOptions).forEach(options::add);
    options.addAll(List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"));
    ProcessBuilder launch = ServerLaunch.jvm(options, ServerMain.class, settings);
    launch.command().add(commits.name());
    process = launch.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    output = process.inputReader(UTF_8);
    port = nextNumber();
  }

  public int port() {
    return port;
  }

  CpuClock cpuClock() {
    return CpuClock.of(process.toHandle());
  }

  /** Stops the server, which must have lasted until now. */
  public void stopAndReportHeap(BenchmarkReport report) throws IOException {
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
