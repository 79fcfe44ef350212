package dev.stackroll.server.clients;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class RealClientsTest {
  @Test
  void theSdksAndTheTrackerWorkUnchangedInNodeAndChromium()
      throws IOException, InterruptedException {
    WebTests.expectToPass("test:clients");
  }
}
