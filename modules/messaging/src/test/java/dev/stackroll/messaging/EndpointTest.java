package dev.stackroll.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackroll.model.Problem;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryContext;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.junit5.Checkpoint;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class EndpointTest {

  private final Endpoint<Object, Object> echo = new Endpoint<>("echo", Duration.ofSeconds(20));

  @BeforeEach
  void registerCodec(Vertx vertx) {
    Endpoint.registerCodec(vertx);
  }

  @Test
  void valuesTravelByReference(Vertx vertx) {
    Object value = new Object();
    echo.serve(vertx, Future::succeededFuture).await();
    assertThat(echo.ask(vertx, value).await()).isSameAs(value);
  }

  @Test
  void aHandlerThatThrowsStillAnswersWithItsOwnFailure(Vertx vertx) {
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
  void aRequestThatWasReportedAsNotTakenIsNeverHandled(Vertx vertx) {
    var runs = new AtomicInteger();
    echo.serve(vertx, request -> Future.succeededFuture(runs.incrementAndGet())).await();
    var heldBack = new CompletableFuture<DeliveryContext<Object>>();
    vertx
        .eventBus()
        .addInboundInterceptor(
            delivery -> {
              if (heldBack.complete(delivery)) {
                // Vert.x answers like this when it discards a request to a verticle that is
                // stopping.
                delivery.message().reply(new ReplyException(ReplyFailure.TIMEOUT));
              } else {
                delivery.next();
              }
            });

    assertThatThrownBy(() -> echo.ask(vertx, "first").await()).matches(Endpoint::wasNotTaken);
    heldBack.join().next();

    assertThat(echo.ask(vertx, "second").await()).isEqualTo(1);
  }

  @Test
  void aRequestThatAHandlerTookMayHaveHadAnEffect(Vertx vertx, VertxTestContext test) {
    Checkpoint taken = test.checkpoint();
    echo.serve(vertx, request -> Future.future(neverAnswered -> taken.flag())).await();

    assertThatThrownBy(() -> echo.withTimeout(Duration.ofSeconds(1)).ask(vertx, "x").await())
        .hasMessageContaining("gave no answer in 1 s")
        .matches(failure -> !Endpoint.wasNotTaken(failure));
  }

  @Test
  void aRequestFailsSoonAfterTheVerticleThatTookItIsUndeployed(Vertx vertx) {
    for (ThreadingModel model : List.of(ThreadingModel.EVENT_LOOP, ThreadingModel.WORKER)) {
      Future<Object> reply = askAndUndeploy(vertx, model, Promise.promise().future());

      assertThatThrownBy(reply::await)
          .hasMessageContaining("is not running")
          .matches(failure -> !Endpoint.wasNotTaken(failure));
    }
  }

  @Test
  void aHandlerMayStillAnswerJustAfterItsVerticleIsUndeployed(Vertx vertx) {
    Promise<Object> commit = Promise.promise();
    Future<Object> reply = askAndUndeploy(vertx, ThreadingModel.EVENT_LOOP, commit.future());

    commit.complete("stored");

    assertThat(reply.await()).isEqualTo("stored");
  }

  private Future<Object> askAndUndeploy(Vertx vertx, ThreadingModel model, Future<Object> answer) {
    Promise<Object> taken = Promise.promise();
    Deployable server =
        context ->
            echo.serve(
                vertx,
                request -> {
                  taken.complete(request);
                  return answer;
                });
    String id =
        vertx.deployVerticle(server, new DeploymentOptions().setThreadingModel(model)).await();
    Future<Object> reply = echo.ask(vertx, "x");
    taken.future().await();
    vertx.undeploy(id).await();
    return reply;
  }

  @Test
  void silenceAndAbsenceAreStorageFailures(Vertx vertx) {
    echo.at(1).serve(vertx, request -> Promise.promise().future()).await();
    for (int owner : new int[] {1, 2}) {
      assertThatThrownBy(
              () -> echo.at(owner).withTimeout(Duration.ofMillis(20)).ask(vertx, "x").await())
          .isInstanceOfSatisfying(
              Problem.class,
              problem -> assertThat(problem.code()).isEqualTo(Problem.Code.STORAGE_FAILURE));
    }
  }
}
