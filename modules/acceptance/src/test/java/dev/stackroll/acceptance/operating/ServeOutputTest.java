package dev.stackroll.acceptance.operating;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.server.Main;
import dev.stackroll.testkit.TestStores;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the command {@code serve} prints, as a process of its own. */
@Tag("stores")
class ServeOutputTest {
  private static final String SERVE =
      "exec \"$JAVA\" -XX:TieredStopAtLevel=1 %s serve </dev/null".formatted(Main.class.getName());

  private final String name = TestStores.shared().freshName();

  @TempDir Path dataDir;
  private Process process;

  @AfterEach
  void stop() {
    process.descendants().findFirst().orElse(process.toHandle()).destroy();
    process.onExit().join();
    TestStores.shared().drop(name);
  }

  @Test
  void withoutATerminalTheSecretsAreOnlyInFilesThatTheOutputNames() throws IOException {
    String output = start("/bin/sh", "-c", SERVE);

    URI link = URI.create(secret("setup-link"));
    var admin = new ApiClient(link.resolve("/"), secret("admin-token"));
    admin.as(null).post("auth/link", Map.of("secret", link.getFragment())).expect(200);
    assertThat(output)
        .doesNotContain(
            admin.credential(),
            link.getFragment(),
            admin.get("projects/1").expect(200).text("server_key"));
    for (Path file : List.of(dataDir.resolve("admin-token"), dataDir.resolve("setup-link"))) {
      assertThat(output).contains(file.toString());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Elsewhere, script takes other arguments.")
  void aTerminalIsShownTheSecretsEvenIfTheInputIsNone() throws IOException {
    String output = start("script", "--quiet", "--command", SERVE, "/dev/null");

    assertThat(output).contains(secret("admin-token"), secret("setup-link"));
  }

  /** Gives both streams up to the end of the welcome. */
  private String start(String... command) throws IOException {
    Path output = dataDir.resolve("output");
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(variable -> variable.startsWith("STACKROLL_"));
    environment.putAll(TestServer.environment(name, dataDir));
    environment.remove("STACKROLL_ADMIN_TOKEN");
    environment.put("SHELL", "/bin/sh");
    environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
    environment.put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.start();
    return await()
        .atMost(Duration.ofMinutes(3))
        .failFast(() -> assertThat(process.isAlive()).as(Files.readString(output)).isTrue())
        .until(
            () -> Files.readString(output, UTF_8),
            text -> text.matches("(?s).*first account.*\n.+\n\r?\n"));
  }

  private String secret(String file) throws IOException {
    return Files.readString(dataDir.resolve(file)).strip();
  }
}
