package dev.stackroll.model.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EndpointTest {
  private final Vertx vertx = Vertx.vertx();
  private final Endpoint<Object, Object> echo = new Endpoint<>("echo", Duration.ofSeconds(20));

  @BeforeEach
  void registerCodec() {
    Endpoint.registerCodec(vertx);
  }

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void valuesTravelByReference() {
    Object value = new Object();
    echo.serve(vertx, Future::succeededFuture).await();
    assertThat(echo.ask(vertx, value).await()).isSameAs(value);
  }

  @Test
  void aHandlerThatThrowsStillAnswersWithItsOwnFailure() {
    var refusal = new Problem(Problem.Code.OVERLOADED, "Full");
    echo.serve(
            vertx,
            request -> {
              throw refusal;
            })
        .await();
    assertThatThrownBy(() -> echo.ask(vertx, "x").await()).isSameAs(refusal);
  }

  @Test
  void silenceAndAbsenceAreStorageFailures() {
    echo.at(1).serve(vertx, request -> Promise.promise().future()).await();
    for (int owner : new int[] {1, 2}) {
      assertThatThrownBy(() -> echo.at(owner).within(Duration.ofMillis(20)).ask(vertx, "x").await())
          .isInstanceOfSatisfying(
              Problem.class,
              problem -> assertThat(problem.code()).isEqualTo(Problem.Code.STORAGE_FAILURE));
    }
  }
}
