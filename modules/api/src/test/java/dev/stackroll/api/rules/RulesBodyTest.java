package dev.stackroll.api.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.model.analytics.Rules;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RulesBodyTest {
  @Test
  void theLongestTimeoutThatARequestMaySetIsThatOfTheRules() {
    assertThat(Duration.ofMinutes(RulesBody.MAX_TIMEOUT_MINUTES))
        .isEqualTo(Rules.MAX_SESSION_TIMEOUT);
  }
}
