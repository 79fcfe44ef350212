package dev.stackroll.http.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SocketBudgetTest {
  @Test
  void theServersSocketsAreBoundedOverAllCallers() {
    var budget = new SocketBudget();
    IntStream.range(0, 500).forEach(caller -> budget.take("caller " + caller));

    assertThatThrownBy(() -> budget.take("late")).hasMessageContaining("limit of 500");
    budget.giveBack("caller 7");
    budget.take("late");
    assertThat(budget.open()).isEqualTo(500);
  }
}
