package dev.stackroll.messaging;

import static dev.stackroll.messaging.StoreWatch.MAX_UNANSWERED_PINGS;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreWatchTest {
  private final List<Promise<Void>> pings = new ArrayList<>();
  private final StoreWatch watch = new StoreWatch("The store", "", () -> Future.future(pings::add));

  @Test
  void lostAndRefusedPingsAreNoOutageWhileOthersAreAnswered() {
    for (int round = 0; round < 10; round++) {
      check(MAX_UNANSWERED_PINGS);
      pings.get(1).fail("Connection refused");
      pings.get(2).fail("Connection refused");
      assertThat(watch.isDown()).isFalse();

      pings.get(3).complete();
      pings.clear();
    }
  }

  @Test
  void anOutageLastsFromTooManyUnansweredPingsUntilAnyAnswer() {
    check(MAX_UNANSWERED_PINGS + 1);
    assertThat(watch.isDown()).isTrue();

    pings.get(0).complete();
    assertThat(watch.isDown()).isFalse();
  }

  private void check(int times) {
    for (int done = 0; done < times; done++) {
      watch.check();
    }
  }
}
