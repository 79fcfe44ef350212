package dev.stackroll.api.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Json;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class KeyRateTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @Test
  void theDefaultPassesAHundredThousandEventsInTwentyThousandRequestsASecond() {
    long perMinute = SubmissionSettings.SECTION.read().apply(Json.object()).keyEventsPerMinute();

    assertThat(admitted(new KeyRate(perMinute, START), 20_000, 5, 120)).isEqualTo(2_400_000);
  }

  @Test
  void aFloodGetsOneMinuteAtOnceAndThenTheRate() {
    assertThat(admitted(new KeyRate(600, START), 50, 1, 120)).isBetween(1_798, 1_800);
    assertThat(admitted(new KeyRate(600, START), 50, 10, 120)).isBetween(179, 181);
  }

  @Test
  void oneHugePostPausesItsKeyForAMinuteAtMost() {
    var rate = new KeyRate(10, START);
    rate.admit(START);
    rate.spend(100_000);

    assertThatThrownBy(() -> rate.admit(START)).hasMessageContaining("Wait 60 s");
    rate.admit(START.plusSeconds(60));
  }

  private static int admitted(KeyRate rate, int requestsASecond, int eventsEach, int seconds) {
    int admitted = 0;
    for (long i = 0; i < (long) requestsASecond * seconds; i++) {
      try {
        rate.admit(START.plusMillis(i * 1000 / requestsASecond));
        rate.spend(eventsEach);
        admitted++;
      } catch (RateLimitExceeded refused) {
        assertThat(refused).hasMessageContaining("Wait 1 s");
      }
    }
    return admitted;
  }
}
