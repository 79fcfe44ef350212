package dev.stackroll.maintenance;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs long jobs one after another on a thread of its own, where they may await each step. */
public final class BlockingJobQueue {
  /** Each waiting job holds little more than a request that waits for its answer. */
  private static final int MAX_WAITING = 1_000;

  private static final Duration IDLE_THREAD_LIFE = Duration.ofMinutes(1);

  private final String name;
  private final ExecutorService thread;

  public BlockingJobQueue(String name) {
    this.name = name;
    thread =
        new ThreadPoolExecutor(
            0,
            1,
            IDLE_THREAD_LIFE.toSeconds(),
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            new ThreadFactoryBuilder().setNameFormat("stackroll-" + name).setDaemon(true).build());
  }

  public <T> Future<T> call(Callable<T> job) {
    Promise<T> outcome = Promise.promise();
    try {
      thread.execute(() -> settle(outcome, job));
    } catch (RejectedExecutionException full) {
      outcome.fail(
          new Problem(
              Problem.Code.OVERLOADED,
              "%d %s are waiting already. Try again shortly.".formatted(MAX_WAITING, name)));
    }
    return outcome.future();
  }

  public Future<Void> run(Runnable job) {
    return call(Executors.callable(job)).mapEmpty();
  }

  /** Interrupts the job in progress, and drops the others. Any of them can be done again. */
  public void stop() {
    thread.shutdownNow();
  }

  private static <T> void settle(Promise<T> outcome, Callable<T> job) {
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
