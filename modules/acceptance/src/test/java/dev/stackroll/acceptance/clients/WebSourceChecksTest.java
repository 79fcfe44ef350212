package dev.stackroll.acceptance.clients;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** These checks need a server, because the dashboard's types come from its API description. */
@Tag("stores")
class WebSourceChecksTest {
  @Test
  void theWebSourcePassesPrettierEslintAndSvelteCheck() throws IOException, InterruptedException {
    WebTests.expectToPass("check");
  }
}
