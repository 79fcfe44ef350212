package dev.stackroll.catalog;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Keeps what the nodes of a cluster cache in step. Thread-safe. */
public final class Caches {
  private final Supplier<Future<Void>> tellOthers;
  private final List<Runnable> clearers = new CopyOnWriteArrayList<>();

  /** The supplier's future completes once every other node has called {@link #clear}. */
  public Caches(Supplier<Future<Void>> tellOthers) {
    this.tellOthers = tellOthers;
  }

  public static Caches alone() {
    return new Caches(Future::succeededFuture);
  }

  public void add(Runnable clearer) {
    clearers.add(clearer);
  }

  /**
   * Call after changing a cached row, even if that seemed to fail. This node's cache is the
   * caller's to mend.
   */
  public Future<Void> changed() {
    return tellOthers.get();
  }

  /**
   * The change, once the others know of it. If they cannot be told, it fails though it is stored.
   */
  <T> Future<T> announced(Future<T> change) {
    return change
        .transform(outcome -> changed())
        .transform(
            told ->
                told.failed() && change.succeeded() ? Future.failedFuture(told.cause()) : change);
  }

  public void clear() {
    clearers.forEach(Runnable::run);
  }
}
