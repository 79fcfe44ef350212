package dev.stackroll.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedLimitsTest {
  @Test
  void theServersSocketsAreBoundedOverAllCallers() {
    var budget = new SocketBudget();
    IntStream.range(0, 500).forEach(caller -> budget.take("caller " + caller));

    assertThatThrownBy(() -> budget.take("late")).hasMessageContaining("limit of 500");
    budget.giveBack("caller 7");
    budget.take("late");
    assertThat(budget.open()).isEqualTo(500);
  }

  @Test
  void passwordsPastTheQueueAreRefusedUntilATurnEndsEvenInFailure() {
    Vertx vertx = Vertx.vertx();
    try {
      var passwords = new Passwords(vertx);
      Promise<String> held = Promise.promise();
      IntStream.range(0, 23).forEach(i -> passwords.inTurn(turn -> Promise.promise().future()));
      passwords.inTurn(turn -> held.future());

      assertThat(passwords.inTurn(turn -> turn.hash("one too many")).cause())
          .hasMessageContaining("busy");
      held.fail("PostgreSQL is down");
      assertThat(passwords.inTurn(turn -> turn.matches("no such account", null)).await()).isFalse();
    } finally {
      vertx.close().await();
    }
  }
}
