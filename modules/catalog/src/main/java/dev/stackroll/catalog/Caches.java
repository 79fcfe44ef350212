package dev.stackroll.catalog;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Clears the caches of the other nodes when one node changes a cached row. It is thread-safe. */
public final class Caches {
  /** A cached row that was edited by hand can go unnoticed for this long. */
  public static final Duration MAX_AGE = Duration.ofMinutes(1);

  private final Supplier<Future<Void>> clearOtherNodes;
  private final List<Runnable> clearers = new CopyOnWriteArrayList<>();

  /** The supplier's future must complete once every other node has called {@link #clear}. */
  public Caches(Supplier<Future<Void>> clearOtherNodes) {
    this.clearOtherNodes = clearOtherNodes;
  }

  public static Caches alone() {
    return new Caches(Future::succeededFuture);
  }

  public void add(Runnable clearer) {
    clearers.add(clearer);
  }

  /**
   * Call this after changing a cached row, even if the change seemed to fail, since it may have
   * been committed. The caller must update this node's cache itself.
   */
  public Future<Void> changed() {
    return clearOtherNodes.get();
  }

  /**
   * Completes as the change does, once the other nodes know of it. If they cannot be told, it fails
   * although the change is stored.
   */
  public <T> Future<T> announced(Future<T> change) {
    return change
        .transform(outcome -> changed())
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
