package dev.stackroll.server.clients;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DashboardTest {
  @Test
  void theDashboardWorksInChromium() throws IOException, InterruptedException {
    WebTests.expectToPass("test:dashboard");
  }
}
