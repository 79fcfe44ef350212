package dev.stackroll.ingest.support;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lets a parser's thread wait for a store, which {@code Future.await} refuses to. */
public final class BlockingWait {
  /** No statement takes this long. The limit only frees a thread whose event loop stopped. */
  private static final Duration MAX_WAIT = Duration.ofMinutes(1);

  private BlockingWait() {}

  public static <T> T get(Future<T> future) {
    try {
      return future
          .toCompletionStage()
          .toCompletableFuture()
          .get(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (InterruptedException | TimeoutException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new Problem(
          Problem.Code.STORAGE_FAILURE, "The server is stopping. Try again shortly.", e);
    }
  }
}
