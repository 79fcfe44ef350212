package dev.stackroll.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Help;

class CommandLineTest {
  private static final Path ROOT = Path.of(System.getProperty("stackroll.root"));

  /** A copy of the scripts with no sources, so that an attempt to build fails. */
  @TempDir static Path checkout;

  private record Outcome(int code, String out, String err) {
    void assertAnswer(String start) {
      assertThat(err).isEmpty();
      assertThat(out).startsWith(start);
      assertThat(code).isZero();
    }

    void assertUsageError() {
      assertThat(out).isEmpty();
      assertThat(err).contains("Usage: ");
      assertThat(code).isEqualTo(2);
    }
  }

  @BeforeAll
  static void copyTheScripts() throws Exception {
    run(Map.of(), "cp", "-R", ROOT + "/scripts", ROOT + "/pom.xml", ".").assertAnswer("");
  }

  static Stream<String> commands() {
    return Main.commandLine().getSubcommands().keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aCommandAnswersHelpAndVersionAndRefusesAnUnknownOption(String command) {
    execute(command, "--help").assertAnswer("Usage: stackroll " + command);
    execute(command, "--version").assertAnswer("stackroll ");
    execute(command, "--zzz").assertUsageError();
  }

  @Test
  void noCommandIsAUsageError() throws Exception {
    execute().assertUsageError();
    run(Map.of(), "scripts/stackroll").assertUsageError();
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "package", "bench", "stackroll", "check-install"})
  void aScriptAnswersHelpAndVersionAndRefusesAnUnknownOptionWithNoBuild(String name)
      throws Exception {
    String script = "scripts/" + name;
    Outcome version = run(Map.of(), script, "--version");

    run(Map.of(), script, "--help").assertAnswer("Usage: " + script);
    version.assertAnswer("stackroll ");
    assertThat(version.out()).matches("stackroll \\d+\\.\\d+\\.\\d+\\S*\n");
    run(Map.of(), script, "--zzz").assertUsageError();
  }

  @Test
  void theScriptsKnowEveryCommandAndEveryOptionOfServe() throws Exception {
    for (String command : commands().toList()) {
      assertThat(run(Map.of(), "scripts/stackroll", command, "--help").out())
          .contains("\n  " + command + " ");
    }
    var serve = Main.commandLine().getSubcommands().get("serve").getCommandSpec();
    assertThat(run(Map.of(), "scripts/run", "--help").out()).contains(serve.optionsMap().keySet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.8.0_432", "11.0.25"})
  void theArchiveNamesAJavaThatIsTooOld(String version, @TempDir Path jdk) throws Exception {
    Path java = Files.createDirectory(jdk.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\"' >&2\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    Files.writeString(checkout.resolve("scripts/stackroll-server.jar"), "");

    Outcome outcome =
        run(Map.of("JAVA_HOME", jdk.toString()), "scripts/archive/stackroll", "serve");

    assertThat(outcome.err()).contains("is version " + version, "Install Java 17 or later");
    assertThat(outcome.code()).isEqualTo(1);
  }

  private static Outcome execute(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int code =
        Main.commandLine()
            .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Outcome(code, out.toString(), err.toString());
  }

  private static Outcome run(Map<String, String> variables, String... command) throws Exception {
    var builder = new ProcessBuilder(command).directory(checkout.toFile());
    builder.environment().putAll(variables);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }
}
