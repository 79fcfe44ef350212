package dev.stackroll.ingest.indexing;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a worker's background steps until they succeed, or until the worker stops. */
final class StepRetries {
  private static final Logger LOG = LoggerFactory.getLogger(StepRetries.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  /** This is also the longest that a flush waits to learn that a store is down, or back. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  /** Fewer failures in a row are neither logged nor reported. */
  private static final int LASTING_FAILURES = 3;

  private final Vertx vertx;
  private final Consumer<Throwable> onLastingFailure;
  private boolean stopped;

  StepRetries(Vertx vertx, Consumer<Throwable> onLastingFailure) {
    this.vertx = vertx;
    this.onLastingFailure = onLastingFailure;
  }

  /** The result never fails. The step's name appears in the log and in error messages. */
  <T> Future<T> untilDone(String name, Supplier<Future<T>> step) {
    Promise<T> done = Promise.promise();
    attempt(name, step, done, 1);
    return done.future();
  }

  void stop() {
    stopped = true;
  }

  private <T> void attempt(String name, Supplier<Future<T>> step, Promise<T> done, int number) {
    if (stopped) {
      return;
    }
    Future.succeededFuture()
        .compose(start -> step.get())
        .onComplete(
            result -> {
              if (number > LASTING_FAILURES) {
                LOG.info("{} works again", name);
              }
              done.complete(result);
            },
            failure -> {
              if (!stopped) {
                report(name, failure, number);
                vertx.setTimer(pause(number), timer -> attempt(name, step, done, number + 1));
              }
            });
  }

  private void report(String name, Throwable failure, int number) {
    if (number == LASTING_FAILURES) {
      LOG.warn("{} keeps failing, and is retried until it works", name, failure);
    }
    if (number >= LASTING_FAILURES) {
      String message = "%s keeps failing; the events stay in the journal. %s";
      onLastingFailure.accept(
          new Problem(
              Problem.Code.STORAGE_FAILURE,
              message.formatted(name, failure.getMessage()),
              failure));
    }
  }

  private static long pause(int failures) {
    int doublings = Math.min(failures - 1, Integer.SIZE);
    return Math.min(FIRST_PAUSE.toMillis() << doublings, LONGEST_PAUSE.toMillis());
  }
}
