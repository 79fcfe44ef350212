package dev.stackroll.ingest.visitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.protocol.visitors.VisitorIdentity;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class VisitorHasherTest {
  /** The expected values come from Python's hmac and hashlib. */
  @Test
  void visitorsArePinned() {
    var key = new VisitorHasher("0123456789abcdef".getBytes(UTF_8));
    var identity = new VisitorIdentity(null, "2001:DB8:0::1", "Mozilla/5.0");
    assertThat(
            List.of(
                key.ofId(7, "Zoë"), key.ofAnonymous(7, identity), key.laneOfAnonymous(7, identity)))
        .hasToString("[-1925350650231097487, -2020410106932041503, 55]");
  }
}
