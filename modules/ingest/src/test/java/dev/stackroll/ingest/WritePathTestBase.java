package dev.stackroll.ingest;

import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives each test a rig with a schema of its own. */
@Tag("stores")
@Timeout(120)
@ExtendWith(VertxExtension.class)
abstract class WritePathTestBase {
  WritePathRig rig;

  @BeforeEach
  void openRig(Vertx vertx) {
    rig = new WritePathRig(vertx);
  }

  @AfterEach
  void closeRig() {
    rig.close();
  }
}
