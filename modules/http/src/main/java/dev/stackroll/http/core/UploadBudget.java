package dev.stackroll.http.core;

import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes of request bodies on the heap, over all HTTP verticles. */
public final class UploadBudget {
  private final long maxBytes;
  private final AtomicLong heldBytes = new AtomicLong();

  public UploadBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean tryTake(long bytes) {
    long before = heldBytes.getAndUpdate(held -> held + bytes <= maxBytes ? held + bytes : held);
    return before + bytes <= maxBytes;
  }

  void giveBack(long bytes) {
    heldBytes.addAndGet(-bytes);
  }

  public long heldBytes() {
    return heldBytes.get();
  }
}
