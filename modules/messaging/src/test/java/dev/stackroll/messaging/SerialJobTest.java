package dev.stackroll.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class SerialJobTest {
  private final List<Promise<Void>> runs = new ArrayList<>();
  private final SerialJob job = new SerialJob("Testing", () -> Future.<Void>future(runs::add));

  @Test
  void allWhoAskDuringARunShareTheNextOne() {
    Future<Void> first = job.requestRun();
    Future<Void> second = job.requestRun();
    Future<Void> third = job.requestRun();
    assertThat(runs).hasSize(1);

    runs.get(0).complete();
    assertThat(first.succeeded()).isTrue();
    assertThat(second.isComplete()).isFalse();

    runs.get(1).complete();
    assertThat(second.succeeded() && third.succeeded()).isTrue();
    assertThat(runs).hasSize(2);
    assertThat(job.isRunning()).isFalse();
  }

  @Test
  void aFailedRunFailsOnlyThoseWhoWaitedForIt() {
    Future<Void> first = job.requestRun();
    Future<Void> second = job.requestRun();

    runs.get(0).fail("down");
    assertThat(first.cause()).hasMessage("down");
    assertThat(job.lastRunFailed()).isTrue();

    runs.get(1).complete();
    assertThat(second.succeeded()).isTrue();
    assertThat(job.lastRunFailed()).isFalse();
  }

  @Test
  void aRunThatEndsOnAnotherThreadReturnsToItsVerticle(Vertx vertx, VertxTestContext test) {
    Context owner = vertx.getOrCreateContext();
    owner.runOnContext(
        started -> {
          job.requestRun()
              .map(ended -> assertThat(Vertx.currentContext()).isSameAs(owner))
              .onComplete(test.succeedingThenComplete());
          new Thread(runs.get(0)::complete).start();
        });
  }

  @Test
  void aJobThatThrowsCanRunAgain() {
    var throwing =
        new SerialJob(
            "Testing",
            () -> {
              throw new IllegalStateException("broken");
            });

    assertThat(throwing.requestRun().cause()).hasMessage("broken");
    assertThat(throwing.requestRun().cause()).hasMessage("broken");
  }

  @Test
  void stoppingWaitsForTheRunUnderWayAndStartsNoOther() {
    job.requestRun();
    Future<Void> queued = job.requestRun();
    Future<Void> stopped = job.stop();
    assertThat(stopped.isComplete()).isFalse();

    runs.get(0).complete();
    assertThat(stopped.succeeded()).isTrue();
    assertThat(queued.failed()).isTrue();
    assertThat(runs).hasSize(1);
  }
}
