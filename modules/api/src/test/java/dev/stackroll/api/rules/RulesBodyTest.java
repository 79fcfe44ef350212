package dev.stackroll.api.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.analytics.AnalyticsRules;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RulesBodyTest {
  @Test
  void theLongestTimeoutThatARequestMaySetIsThatOfTheRules() {
    assertThat(Duration.ofMinutes(RulesBody.MAX_TIMEOUT_MINUTES))
        .isEqualTo(AnalyticsRules.MAX_SESSION_TIMEOUT);
  }
}
