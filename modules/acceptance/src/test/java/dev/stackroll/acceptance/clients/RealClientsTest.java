package dev.stackroll.acceptance.clients;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class RealClientsTest {
  @Test
  void theSdksAndTheTrackerWorkUnchangedInNodeAndChromium()
      throws IOException, InterruptedException {
    WebTests.expectToPass("test:clients");
  }
}
