package dev.stackroll.server.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the tests of {@code modules/web}, which drive the real SDKs in Node and Chromium. */
class RealClientsTest {
  @Test
  void theSdksAndTheTrackerWorkUnchanged() throws IOException, InterruptedException {
    // A server of its own, since other tests move the shared one's clock.
    try (TestServer server = TestServer.start(Map.of())) {
      var npm =
          new ProcessBuilder("npm", "test")
              .directory(Path.of(System.getProperty("stackroll.root"), "modules/web").toFile())
              .redirectErrorStream(true);
      npm.environment().put("STACKROLL_URL", server.admin().base().toString());
      npm.environment().put("STACKROLL_TOKEN", server.admin().credential());
      Process tests = npm.start();
      String output = new String(tests.getInputStream().readAllBytes(), UTF_8);
      assertThat(tests.waitFor()).as(output).isZero();
    }
  }
}
