package dev.stackroll.bridge;

import dev.stackroll.api.Refusal;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Bounds one verticle's unanswered requests, and lets them finish when it stops. */
final class PendingRequests {
  /** This is how many requests may wait for PostgreSQL. */
  private static final int MAX_REQUESTS = 4_096;

  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(10);

  private final Set<Future<?>> answers = new HashSet<>();
  private boolean stopping;

  /** The work must complete on the verticle's own context. */
  <T> Future<T> run(Supplier<Future<T>> work) {
    if (stopping) {
      return Future.failedFuture(
          new Problem(
              Problem.Code.STORAGE_FAILURE, "The server is shutting down. Try again shortly."));
    }
    if (answers.size() >= MAX_REQUESTS) {
      return Future.failedFuture(
          Refusal.overloaded(
              "%d requests are waiting for their replies. Nothing was stored; send events in batches, or try again shortly."
                  .formatted(MAX_REQUESTS)));
    }
    // Inside compose, a refusal that is thrown becomes the answer.
    Future<T> answer = Future.succeededFuture().compose(start -> work.get());
    answers.add(answer);
    return answer.onComplete(outcome -> answers.remove(answer));
  }

  /** Refuses further requests, and waits a while for the others. It never fails. */
  Future<?> finish() {
    stopping = true;
    return Future.join(List.copyOf(answers)).timeout(SHUTDOWN_GRACE).otherwiseEmpty();
  }
}
