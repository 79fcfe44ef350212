package dev.stackroll.analytics;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Long jobs that take turns on a thread of their own, where they may await each step. */
public final class Chores {
  /** Each holds little more than a request that is waiting for its answer. */
  private static final int MAX_WAITING = 1_000;

  private static final Duration IDLE_THREAD_LIFE = Duration.ofMinutes(1);

  private final String name;
  private final java.util.concurrent.ExecutorService thread;

  public Chores(String name) {
    this.name = name;
    thread =
        new java.util.concurrent.ThreadPoolExecutor(
            0,
            1,
            IDLE_THREAD_LIFE.toSeconds(),
            TimeUnit.SECONDS,
            new java.util.concurrent.ArrayBlockingQueue<>(MAX_WAITING),
            new com.google.common.util.concurrent.ThreadFactoryBuilder()
                .setNameFormat("stackroll-" + name)
                .setDaemon(true)
                .build());
  }

  public <T> Future<T> call(java.util.concurrent.Callable<T> job) {
    Promise<T> outcome = Promise.promise();
    try {
      thread.execute(() -> settle(outcome, job));
    } catch (java.util.concurrent.RejectedExecutionException full) {
      outcome.fail(
          new Problem(
              Problem.Code.OVERLOADED,
              "%d %s are waiting already. Try again shortly.".formatted(MAX_WAITING, name)));
    }
    return outcome.future();
  }

  public Future<Void> run(Runnable job) {
    return call(java.util.concurrent.Executors.callable(job)).mapEmpty();
  }

  /** Interrupts the job in progress, and drops the others. Any of them can be done again. */
  public void stop() {
    thread.shutdownNow();
  }

  public boolean isStopped() {
    return thread.isShutdown();
  }

  private static <T> void settle(Promise<T> outcome, java.util.concurrent.Callable<T> job) {
    try {
      outcome.complete(job.call());
    } catch (InterruptedException stopped) {
      outcome.fail(
          new Problem(
              Problem.Code.STORAGE_FAILURE, "The server stopped part-way. Repeat the request."));
    } catch (Exception failure) {
      outcome.fail(failure);
    }
  }
}
