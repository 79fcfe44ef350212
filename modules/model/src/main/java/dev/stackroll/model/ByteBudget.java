package dev.stackroll.model;

import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes that several threads hold in memory for one purpose. */
public final class ByteBudget {
  private final long maxBytes;
  private final AtomicLong heldBytes = new AtomicLong();

  public ByteBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public boolean tryTake(long bytes) {
    long before = heldBytes.getAndUpdate(held -> held + bytes <= maxBytes ? held + bytes : held);
    return before + bytes <= maxBytes;
  }

  public void giveBack(long bytes) {
    heldBytes.addAndGet(-bytes);
  }

  public long maxBytes() {
    return maxBytes;
  }

  public long heldBytes() {
    return heldBytes.get();
  }
}
