package dev.stackroll.acceptance.clients;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class DashboardTest {
  @Test
  void theDashboardWorksInChromium() throws IOException, InterruptedException {
    WebTests.expectToPass("test:dashboard");
  }
}
