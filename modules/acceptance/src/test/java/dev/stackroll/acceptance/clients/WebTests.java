package dev.stackroll.acceptance.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Runs a script of {@code modules/web} against a server that is the script's alone. */
final class WebTests {
  private WebTests() {}

  static void expectToPass(String script) throws IOException, InterruptedException {
    // Other tests move the shared server's clock, and give it accounts.
    try (TestServer server =
        TestServer.start(Map.of("STACKROLL_ALERTS_ALLOWED_NETWORKS", "127.0.0.1/32"))) {
      var npm =
          new ProcessBuilder("npm", "run", script)
              .directory(Path.of(System.getProperty("stackroll.root"), "modules/web").toFile())
              .redirectErrorStream(true);
      npm.environment().put("STACKROLL_URL", server.admin().base().toString());
      npm.environment().put("STACKROLL_TOKEN", server.admin().credential());
      npm.environment()
          .put(
              "STACKROLL_SETUP_SECRET",
              server.stackroll().issueSetupLink().await().orElseThrow().replaceFirst(".*#", ""));
      Process tests = npm.start();
      String output = new String(tests.getInputStream().readAllBytes(), UTF_8);
      System.out.print(output);
      assertThat(tests.waitFor()).as(output).isZero();
    }
  }
}
