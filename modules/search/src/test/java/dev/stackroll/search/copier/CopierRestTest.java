package dev.stackroll.search.copier;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopierRestTest {
  @ParameterizedTest
  @CsvSource({"PT0S,PT10S", "PT1S,PT10S", "PT6S,PT54S", "PT20S,PT3M", "PT1H,PT3M"})
  void copyingTakesATenthOfTheTimeUnlessRowsWouldWaitOverThreeMinutes(
      Duration work, Duration rest) {
    assertThat(CopierVerticle.restAfter(work)).isEqualTo(rest);
  }
}
