package dev.stackroll.ingest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.analytics.SessionStep;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Stored data outlives releases. If one of these fails, mend the code and not the value. */
class SessionSnapshotTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @Test
  void aSessionIsPinned() {
    var session =
        new Session(
            5,
            9,
            START,
            START.plusMillis(1),
            2,
            Map.of("os", "x"),
            List.of("d"),
            new SessionStep.Exit(START, "/", null));
    String hex =
        "01"
            + "0000000000000005"
            + "0000000000000009"
            + "0000019b76daa800"
            + "0000019b76daa801"
            + "02"
            + ("0001" + "00026f73" + "000178")
            + ("01" + "000164")
            + ("01" + "0000019b76daa800" + "00012f" + "ffff");
    byte[] whole = HexFormat.of().parseHex(hex);
    assertThat(SessionSnapshot.of(session, START).encode()).isEqualTo(whole);
    assertThat(SessionSnapshot.decode(whole, START).session()).isEqualTo(session);
    for (int length = 0; length < whole.length; length++) {
      byte[] truncated = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> SessionSnapshot.decode(truncated, START))
          .hasMessageContaining("truncated");
    }
  }

  @Test
  void aPointerIsPinned() {
    byte[] whole = HexFormat.of().parseHex("02" + "0000000000000009");
    assertThat(SessionSnapshot.pointingAt(9, START).encode()).isEqualTo(whole);
    assertThat(SessionSnapshot.decode(whole, START).pointsAt()).isEqualTo(9);
  }
}
