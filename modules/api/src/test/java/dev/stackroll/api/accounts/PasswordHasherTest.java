package dev.stackroll.api.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class PasswordHasherTest {
  @Test
  void passwordsPastTheQueueAreRefusedUntilATurnEndsEvenInFailure(Vertx vertx) {
    var hasher = new PasswordHasher(vertx);
    Promise<String> held = Promise.promise();
    IntStream.range(0, 23).forEach(i -> hasher.inTurn(turn -> Promise.promise().future()));
    hasher.inTurn(turn -> held.future());

    assertThat(hasher.inTurn(turn -> turn.hash("one too many")).cause())
        .hasMessageContaining("busy");
    held.fail("PostgreSQL is down");
    assertThat(hasher.inTurn(turn -> turn.matches("no such account", null)).await()).isFalse();
  }
}
