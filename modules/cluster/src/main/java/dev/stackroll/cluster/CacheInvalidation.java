package dev.stackroll.cluster;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Clears the caches of the other nodes when one node changes a cached row. It is thread-safe. */
public final class CacheInvalidation {
  /** A cached row that was edited by hand can go unnoticed for this long. */
  public static final Duration MAX_AGE = Duration.ofMinutes(1);

  private final Supplier<Future<Void>> broadcast;
  private final List<Runnable> clearers = new CopyOnWriteArrayList<>();

  /** The supplier's future must complete once every other node has called {@link #clear}. */
  public CacheInvalidation(Supplier<Future<Void>> broadcast) {
    this.broadcast = broadcast;
  }

  public static CacheInvalidation alone() {
    return new CacheInvalidation(Future::succeededFuture);
  }

  public void onClear(Runnable clearer) {
    clearers.add(clearer);
  }

  /**
   * Call this after changing a cached row, even if the change seemed to fail, since it may have
   * been committed. The caller must update this node's cache itself.
   */
  public Future<Void> clearOtherNodes() {
    return broadcast.get();
  }

  /**
   * Completes as the change does, once the other nodes know of it. If they cannot be told, it fails
   * although the change is stored.
   */
  public <T> Future<T> clearOtherNodesAfter(Future<T> change) {
    return change
        .transform(outcome -> clearOtherNodes())
        .transform(
            cleared ->
                cleared.failed() && change.succeeded()
                    ? Future.failedFuture(cleared.cause())
                    : change);
  }

  public void clear() {
    clearers.forEach(Runnable::run);
  }
}
