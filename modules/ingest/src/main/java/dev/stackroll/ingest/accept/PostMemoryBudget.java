package dev.stackroll.ingest.accept;

import dev.stackroll.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;

/** Bounds the heap that posts hold between their arrival and their answer. It is thread-safe. */
public final class PostMemoryBudget {
  /** This fits the largest post that the default limits allow, within a heap of 512 MB. */
  public static final long MAX_BYTES = 96L << 20;

  /** This is thousands of events. A server that keeps up answers before so many gather. */
  private static final long BURST_BYTES = 8L << 20;

  private final long maxBytes;
  private final Promise<Void> drained = Promise.promise();
  private long usedBytes;
  private int posts;
  private boolean closed;

  public PostMemoryBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public synchronized Share admit() {
    if (closed) {
      throw new Problem(
          Problem.Code.STORAGE_FAILURE, "The server is shutting down. Try again shortly.");
    }
    posts++;
    return new Share();
  }

  /** In a burst, posts arrive faster than they are answered. */
  public synchronized boolean inBurst() {
    return usedBytes >= BURST_BYTES;
  }

  /** Admits no more posts, and completes when those admitted have been answered. */
  public synchronized Future<Void> close() {
    closed = true;
    completeIfDrained();
    return drained.future();
  }

  private void completeIfDrained() {
    if (closed && posts == 0) {
      drained.tryComplete();
    }
  }

  /** One post's part of the budget. It grows during parsing, which alone reveals the size. */
  public final class Share {
    private long heldBytes;

    public void take(long bytes) {
      synchronized (PostMemoryBudget.this) {
        if (heldBytes + bytes > maxBytes) {
          throw new Problem(
              Problem.Code.TOO_LARGE,
              "The post's events need more than the limit of %d MiB. Send them in several posts."
                  .formatted(maxBytes >> 20));
        }
        if (usedBytes + bytes > maxBytes) {
          throw new Problem(
              Problem.Code.OVERLOADED,
              "Too many events are waiting to be stored. Nothing was stored; try again shortly.");
        }
        heldBytes += bytes;
        usedBytes += bytes;
      }
    }

    public void release() {
      synchronized (PostMemoryBudget.this) {
        usedBytes -= heldBytes;
        posts--;
        completeIfDrained();
      }
    }
  }
}
