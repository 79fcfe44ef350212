package dev.stackroll.model.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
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
  void aLostRequestOrReplyIsMadeUpForWithoutRunningTheHandlerAgain() {
    var runs = new AtomicInteger();
    echo.serve(vertx, request -> Future.succeededFuture(runs.incrementAndGet())).await();
    var messages = new AtomicInteger();
    // In order: the request (lost), the request, its reply (lost), the request, its reply.
    Set<Integer> lost = Set.of(1, 3);
    vertx
        .eventBus()
        .addOutboundInterceptor(
            delivery -> {
              if (!lost.contains(messages.incrementAndGet())) {
                delivery.next();
              }
            });

    assertThat(echo.ask(vertx, "x").await()).isEqualTo(1);
    assertThat(runs).hasValue(1);
    assertThat(messages).hasValue(5);
  }

  @Test
  void aSlowHandlerRunsOnceHoweverOftenItIsAsked() {
    var runs = new AtomicInteger();
    Promise<Object> answer = Promise.promise();
    echo.serve(vertx, request -> answer.future().map(slow -> runs.incrementAndGet())).await();
    var requests = new AtomicInteger();
    vertx
        .eventBus()
        .addInboundInterceptor(
            delivery -> {
              delivery.next();
              if (requests.incrementAndGet() == 2) {
                answer.complete();
              }
            });

    assertThat(echo.ask(vertx, "x").await()).isEqualTo(1);
    assertThat(runs).hasValue(1);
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
