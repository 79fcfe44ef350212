package dev.stackroll.analytics.query;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The time and memory of one query. Once it has ended, whatever is still under way fails. */
public final class Run {
  private static final int BYTES_PER_MEBIBYTE = 1 << 20;

  /** Of all queries together. */
  private static final long MAX_SHARED_BYTES = 160L * BYTES_PER_MEBIBYTE;

  private final WorkerExecutor workers;
  private final Duration timeLimit;
  private final AtomicLong sharedBytes;
  private final long startedNanos = System.nanoTime();
  private long bytes;
  private volatile boolean ended;

  public Run(WorkerExecutor workers, Duration timeLimit, AtomicLong sharedBytes) {
    this.workers = workers;
    this.timeLimit = timeLimit;
    this.sharedBytes = sharedBytes;
  }

  /** Works off the event loop. */
  public <T> Future<T> compute(Supplier<T> work) {
    return workers.executeBlocking(
        () -> {
          requireRunning();
          return work.get();
        },
        false);
  }

  /** Takes each page off the event loop. */
  <T> Future<Void> consume(Iterable<T> page, Consumer<T> action) {
    return compute(
            () -> {
              page.forEach(action);
              return page;
            })
        .mapEmpty();
  }

  /** Starts each step when the one before has succeeded. */
  <T> Future<Void> inTurn(List<T> steps, Function<T, Future<Void>> action) {
    Future<Void> done = Future.succeededFuture();
    for (T step : steps) {
      done =
          done.compose(
              previous -> {
                requireRunning();
                return action.apply(step);
              });
    }
    return done;
  }

  /** Counts memory as taken until the query ends. */
  public synchronized void hold(long more) {
    requireRunning();
    bytes += more;
    long shared = sharedBytes.addAndGet(more);
    Limit.MEBIBYTES.check(bytes / BYTES_PER_MEBIBYTE);
    if (more > 0 && shared > MAX_SHARED_BYTES) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "Other analytics queries have taken the memory that this one needs. Try again shortly.");
    }
  }

  Duration timeLeft() {
    return timeLimit.minusNanos(System.nanoTime() - startedNanos);
  }

  public Problem outOfTime() {
    return new Problem(
        Problem.Code.STORAGE_FAILURE,
        "The query took over %d s (limits.query-timeout). Narrow its time range, or see whether a rollup definition can serve it."
            .formatted(timeLimit.toSeconds()));
  }

  public synchronized void end() {
    ended = true;
    sharedBytes.addAndGet(-bytes);
    bytes = 0;
  }

  public void requireRunning() {
    if (ended) {
      throw outOfTime();
    }
  }
}
