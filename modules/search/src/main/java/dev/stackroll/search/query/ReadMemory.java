package dev.stackroll.search.query;

import dev.stackroll.model.ByteBudget;
import dev.stackroll.model.Problem;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/**
 * Bounds the heap that all reads of a process take for whole events and stacks. No read knows the
 * size of its rows before it has them, so it waits for room for the largest that there can be, and
 * then gives back what it does not need. It is thread-safe.
 */
public final class ReadMemory implements Shareable {
  private static final String SHARED_NAME = ReadMemory.class.getName();

  /** The dashboard's pages are shorter than this, so they never wait behind a script's. */
  private static final int MAX_ROWS_OF_SHORT_READ = 50;

  /** A read that waits holds the ids of its page, which are up to 100 KB. */
  private static final int MAX_WAITING = 256;

  /** This leaves a read some of its 30 seconds, which is the default of its time limit. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(20);

  /** Parsed JSON with many small values, such as frames, takes this much more than its text. */
  private static final int HEAP_BYTES_PER_STORED_BYTE = 8;

  /** Some room, and the reads that wait for it in the order of their arrival. */
  private record Room(ByteBudget bytes, Deque<Share> waiting) {
    Room(long maxBytes) {
      this(new ByteBudget(maxBytes), new ArrayDeque<>());
    }
  }

  private final Vertx vertx;
  private final Room forShortReads;
  private final Room forLongReads;

  /**
   * Rows are copied several times as they arrive, so reads may count on only a part of the heap.
   */
  ReadMemory(Vertx vertx, long heapBytes) {
    this.vertx = vertx;
    forShortReads = new Room(heapBytes / 16);
    forLongReads = new Room(heapBytes / 8);
  }

  /** Gives the one that all verticles of this Vert.x share. */
  public static ReadMemory of(Vertx vertx) {
    LocalMap<String, ReadMemory> shared = vertx.sharedData().getLocalMap(SHARED_NAME);
    return shared.computeIfAbsent(
        SHARED_NAME, name -> new ReadMemory(vertx, Runtime.getRuntime().maxMemory()));
  }

  /** Lends a share to a read of up to so many rows, and takes it back when the read ends. */
  public <T> Future<T> withShare(int rows, Function<Share, Future<T>> read) {
    var share = new Share(rows <= MAX_ROWS_OF_SHORT_READ ? forShortReads : forLongReads);
    return Future.succeededFuture(share).compose(read).andThen(ended -> share.keepOnly(0));
  }

  private static Problem overloaded() {
    return new Problem(
        Problem.Code.OVERLOADED,
        "Other reads have taken the memory that this one needs. Try again shortly.");
  }

  /** One read's part of the memory. */
  public final class Share {
    private final Room room;
    private final Context context = vertx.getOrCreateContext();
    private final Promise<Void> admitted = Promise.promise();
    private long wantedBytes;
    private long heldBytes;

    private Share(Room room) {
      this.room = room;
    }

    /** Waits for room, or fails as overloaded. A read calls it once, just before it loads rows. */
    public Future<Void> reserve(long bytes) {
      synchronized (room) {
        // However small the heap, a read can run when it is the only one.
        wantedBytes = Math.min(bytes, room.bytes().maxBytes());
        if (room.waiting().isEmpty() && tryTakeWanted()) {
          return Future.succeededFuture();
        }
        if (room.waiting().size() >= MAX_WAITING) {
          return Future.failedFuture(overloaded());
        }
        room.waiting().add(this);
      }
      long timer = vertx.setTimer(MAX_WAIT.toMillis(), late -> admitted.tryFail(overloaded()));
      return admitted.future().andThen(settled -> vertx.cancelTimer(timer));
    }

    /** Gives back all but the room for rows of this stored size. */
    public void keepOnly(long storedBytes) {
      synchronized (room) {
        long kept = Math.min(heldBytes, storedBytes * HEAP_BYTES_PER_STORED_BYTE);
        room.bytes().giveBack(heldBytes - kept);
        heldBytes = kept;
        room.waiting().remove(this);
        while (!room.waiting().isEmpty() && room.waiting().element().tryTakeWanted()) {
          Share next = room.waiting().remove();
          next.context.runOnContext(entered -> next.admitted.tryComplete());
        }
      }
    }

    private boolean tryTakeWanted() {
      heldBytes = room.bytes().tryTake(wantedBytes) ? wantedBytes : 0;
      return heldBytes == wantedBytes;
    }
  }
}
