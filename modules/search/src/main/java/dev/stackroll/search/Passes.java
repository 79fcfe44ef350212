package dev.stackroll.search;

import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a job again and again, one pass at a time. Use it from one verticle. */
final class Passes {
  private static final Logger LOG = LoggerFactory.getLogger(Passes.class);

  private final String changes;
  private final Supplier<Future<Void>> job;
  private Future<Void> running = Future.succeededFuture();

  /** The pass after the running one, shared by all who ask meanwhile. */
  private @Nullable Future<Void> waiting;

  private boolean failing;

  /**
   * @param changes what the job copies, as the log names it
   */
  Passes(String changes, Supplier<Future<Void>> job) {
    this.changes = changes;
    this.job = job;
  }

  /** A pass that starts no earlier than now, so that it sees every change made so far. */
  Future<Void> next() {
    if (waiting != null) {
      return waiting;
    }
    if (running.isComplete()) {
      return start();
    }
    waiting = running.transform(earlier -> start());
    return waiting;
  }

  /** The last pass that was asked for. */
  Future<Void> last() {
    return waiting == null ? running : waiting;
  }

  private Future<Void> start() {
    waiting = null;
    running = job.get().onComplete((done, failure) -> report(failure));
    return running;
  }

  /** Logs the start and the end of an outage, not each pass in it. */
  private void report(@Nullable Throwable failure) {
    if (failure != null && !failing) {
      LOG.warn(
          "{} are not reaching the index, and will be retried: {}", changes, failure.toString());
    } else if (failure == null && failing) {
      LOG.info("{} are reaching the index again", changes);
    }
    failing = failure != null;
  }
}
