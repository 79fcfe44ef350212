package dev.stackroll.analytics.query;

import dev.stackroll.analytics.query.model.GroupKey;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time and memory that one query may use. Once the query has ended, whatever it still has under
 * way fails.
 */
public final class QueryBudget {
  private static final int BYTES_PER_MEBIBYTE = 1 << 20;

  /** All queries of a verticle share this much. */
  private static final long MAX_SHARED_BYTES = 160L * BYTES_PER_MEBIBYTE;

  private static final int GROUPS_PER_CHECK = 256;

  /** Their cells and rows take up to five times as much, and all of it must fit. */
  private static final long MAX_GROUP_BYTES_OF_SECTION = 16L * BYTES_PER_MEBIBYTE;

  private final WorkerExecutor workers;
  private final Duration timeLimit;
  private final AtomicLong sharedBytes;
  private final long startedNanos = System.nanoTime();

  /** It is null unless this is the budget of a section of a list. */
  private @Nullable QueryBudget whole;

  private final AtomicLong groupBytes = new AtomicLong();
  private QueryCostLimit memoryLimit = QueryCostLimit.MEBIBYTES;
  private long bytes;
  private volatile boolean ended;

  public QueryBudget(WorkerExecutor workers, Duration timeLimit, AtomicLong sharedBytes) {
    this.workers = workers;
    this.timeLimit = timeLimit;
    this.sharedBytes = sharedBytes;
  }

  /**
   * Gives a budget that ends no later than this one. Its memory is counted apart, and can be given
   * back sooner.
   */
  synchronized QueryBudget forSection() {
    var section = new QueryBudget(workers, timeLimit, sharedBytes);
    section.whole = this;
    section.memoryLimit = memoryLimit;
    return section;
  }

  /**
   * Counts a group that is about to join the others of its sub-query.
   *
   * @throws TooManyGroups if this is a section's budget, and its groups have outgrown it
   */
  public void holdGroup(long itsBytes, List<String> groupBy, Collection<GroupKey> others) {
    // Sampling the others takes a while, and may find no place for a cut.
    if (groupBytes.addAndGet(itsBytes) > MAX_GROUP_BYTES_OF_SECTION
        && whole != null
        && (others.size() < GROUPS_PER_CHECK || others.size() % GROUPS_PER_CHECK == 0)) {
      Optional<TooManyGroups> overflow = TooManyGroups.among(groupBy, others);
      if (overflow.isPresent()) {
        throw overflow.get();
      }
    }
    QueryCostLimit.GROUPS.check(others.size() + 1L);
    holdBytes(itsBytes);
  }

  /** Gives the part of a section's room that the groups have taken. */
  public double fullness() {
    return (double) groupBytes.get() / MAX_GROUP_BYTES_OF_SECTION;
  }

  /** Runs the work on a worker thread, since it may be too long for the event loop. */
  public <T> Future<T> compute(Supplier<T> work) {
    return workers.executeBlocking(
        () -> {
          requireRunning();
          return work.get();
        },
        false);
  }

  /** Wraps a function as a step for {@link Future#compose} that runs on a worker thread. */
  public <T, R> Function<T, Future<R>> onWorker(Function<T, R> step) {
    return input -> compute(() -> step.apply(input));
  }

  public <T> Future<Void> consume(Iterable<T> page, Consumer<T> action) {
    return compute(
            () -> {
              page.forEach(action);
              return page;
            })
        .mapEmpty();
  }

  public <T> Future<Void> inSequence(List<T> steps, Function<T, Future<Void>> action) {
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

  public synchronized void allowForTwoRanges() {
    memoryLimit = QueryCostLimit.COMPARED_MEBIBYTES;
  }

  /** Counts memory as taken until the query ends. A negative amount gives some back. */
  public synchronized void holdBytes(long addedBytes) {
    requireRunning();
    bytes += addedBytes;
    long shared = sharedBytes.addAndGet(addedBytes);
    memoryLimit.check(bytes / BYTES_PER_MEBIBYTE);
    if (addedBytes > 0 && shared > MAX_SHARED_BYTES) {
      throw new Problem(
          Problem.Code.OVERLOADED,
          "Other analytics queries have taken the memory that this one needs. Try again shortly.");
    }
  }

  public Duration timeLeft() {
    return whole != null
        ? whole.timeLeft()
        : timeLimit.minusNanos(System.nanoTime() - startedNanos);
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
    if (ended || (whole != null && whole.ended)) {
      throw outOfTime();
    }
  }
}
