package dev.stackroll.alerts.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryScheduleTest {
  @Test
  void eachWaitIsFourTimesTheLastAndChanceAddsATenthAtMost() {
    assertThat(
            IntStream.range(1, RetrySchedule.MAX_ATTEMPTS)
                .mapToObj(n -> RetrySchedule.delayAfter(n, 0)))
        .map(Duration::toSeconds)
        .containsExactly(10L, 40L, 160L, 640L, 2_560L, 10_240L, 40_960L);
    assertThat(RetrySchedule.delayAfter(2, 1)).hasSeconds(44);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          120                           | 2030-01-01T00:02:00Z
          Tue, 01 Jan 2030 01:30:00 GMT | 2030-01-01T01:30:00Z
          9223372036854775807           | 2030-01-01T12:00:00Z
          Mon, 31 Dec 2029 23:00:00 GMT |
          -5                            |
          soon                          |
          """)
  void retryAfterIsSecondsOrADateUpToTwelveHoursAhead(String header, Instant end) {
    assertThat(RetrySchedule.pauseEnd(header, Instant.parse("2030-01-01T00:00:00Z")).orElse(null))
        .isEqualTo(end);
  }
}
