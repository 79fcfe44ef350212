package dev.stackroll.bench.questions;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** ClickHouse's embedded build, in a process of its own that answers one statement at a time. */
final class ClickHouse implements AutoCloseable {
  private final Process process;
  private final PrintStream statements;
  private final BufferedReader answers;

  /** The program is the folder {@code modules/bench/clickhouse}, with its packages installed. */
  ClickHouse(Path program, Path data) throws IOException {
    process =
        new ProcessBuilder("node", "--import", "tsx", "answer-statements.ts", data.toString())
            .directory(program.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    statements = new PrintStream(process.getOutputStream(), true, UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** The lock file pins only the build for Linux on x64, so {@code npm ci} would refuse it. */
  static void install(Path program) throws IOException, InterruptedException {
    Process npm =
        new ProcessBuilder("npm", "install", "--no-save")
            .directory(program.toFile())
            .inheritIO()
            .start();
    checkState(npm.waitFor() == 0, "ClickHouse could not be installed; npm's report is above.");
  }

  /** Gives ClickHouse's format {@code JSON}, which has {@code data} and maybe {@code totals}. */
  JsonNode run(String sql) {
    statements.println(sql.replace('\n', ' '));
    try {
      String answer = answers.readLine();
      checkState(answer != null, "ClickHouse has failed on: %s", sql);
      return Json.read(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    statements.close();
    process.onExit().join();
  }
}
