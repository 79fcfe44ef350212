package dev.stackroll.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** Runs short-lived programs, and waits for them to end. */
final class ExternalCommands {
  private ExternalCommands() {}

  static boolean succeeds(String... command) throws InterruptedException {
    try {
      output(command);
      return true;
    } catch (IOException failed) {
      return false;
    }
  }

  static String output(String... command) throws IOException, InterruptedException {
    return output(List.of(command));
  }

  static String output(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException("`%s` failed: %s".formatted(String.join(" ", command), output));
    }
    return output;
  }
}
