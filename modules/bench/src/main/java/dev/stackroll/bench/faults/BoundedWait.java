package dev.stackroll.bench.faults;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Waits, but not for ever, so that a server which never recovers fails the run. */
public final class BoundedWait {
  /** This covers two starts of Elasticsearch in a row on a busy machine. */
  static final Duration LIMIT = Duration.ofMinutes(4);

  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  private BoundedWait() {}

  /** Repeats an attempt until it gives something. */
  public static <T> T until(String awaited, Callable<Optional<T>> attempt) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (System.nanoTime() - deadline < 0) {
      Optional<T> result = attempt.call();
      if (result.isPresent()) {
        return result.get();
      }
      Thread.sleep(RETRY_DELAY.toMillis());
    }
    throw timeout(awaited);
  }

  public static <T> T await(String awaited, Future<T> future) throws Exception {
    try {
      return future.get(LIMIT.toSeconds(), SECONDS);
    } catch (TimeoutException e) {
      throw timeout(awaited);
    }
  }

  private static TimeoutException timeout(String awaited) {
    return new TimeoutException("Waited %d s for %s".formatted(LIMIT.toSeconds(), awaited));
  }
}
