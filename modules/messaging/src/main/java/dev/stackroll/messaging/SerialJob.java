package dev.stackroll.messaging;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A background job whose runs never overlap. Everybody who asks for a run while one is under way
 * shares the next one. Only one verticle may call an instance, but the job may end on any thread.
 */
public final class SerialJob {
  private static final Logger LOG = LoggerFactory.getLogger(SerialJob.class);

  private final String name;
  private final Supplier<Future<?>> job;
  private @Nullable Promise<Void> current;
  private @Nullable Promise<Void> queued;
  private boolean failing;
  private boolean stopped;

  /**
   * @param name the subject of a sentence in the log, such as "Sending webhooks"
   */
  public SerialJob(String name, Supplier<Future<?>> job) {
    this.name = name;
    this.job = job;
  }

  /**
   * Gives the outcome of a run that starts no earlier than now. The run under way will not do,
   * because it may have missed what the caller has just changed.
   */
  public Future<Void> requestRun() {
    Promise<Void> run = queued == null ? Promise.promise() : queued;
    queued = run;
    startQueuedRun();
    return run.future();
  }

  /** Completes when the runs that were requested so far have ended, whether they worked or not. */
  public Future<Void> whenIdle() {
    Promise<Void> last = queued == null ? current : queued;
    return last == null ? Future.succeededFuture() : last.future().otherwiseEmpty();
  }

  /** Starts no further run, and completes when the one under way has ended. */
  public Future<Void> stop() {
    stopped = true;
    return whenIdle();
  }

  public boolean isRunning() {
    return current != null;
  }

  public boolean lastRunFailed() {
    return failing;
  }

  private void startQueuedRun() {
    Promise<Void> run = queued;
    if (current != null || run == null) {
      return;
    }
    queued = null;
    if (stopped) {
      run.fail(name + " has stopped");
      return;
    }
    current = run;
    Context owner = Vertx.currentContext();
    // Inside compose, a job that throws fails its run and does not block all later ones.
    Future.succeededFuture()
        .compose(start -> job.get())
        .onComplete(
            (result, failure) -> {
              if (owner == null || owner.equals(Vertx.currentContext())) {
                endRun(run, failure);
              } else {
                owner.runOnContext(resumed -> endRun(run, failure));
              }
            });
  }

  private void endRun(Promise<Void> run, @Nullable Throwable failure) {
    current = null;
    logChange(failure);
    run.complete(null, failure);
    startQueuedRun();
  }

  /** An outage gets one line when it starts and one when it ends, so it cannot flood the log. */
  private void logChange(@Nullable Throwable failure) {
    if (failure != null && !failing && !stopped) {
      LOG.warn("{} failed, and is retried until it works: {}", name, failure.toString());
      LOG.debug("{} failed", name, failure);
    } else if (failure == null && failing) {
      LOG.info("{} works again", name);
    }
    failing = failure != null;
  }
}
