package dev.stackroll.http.core;

import dev.stackroll.api.Refusal;
import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Bounds the replies that their callers have not yet taken, over all HTTP verticles. Each page of a
 * download counts as a reply.
 */
public final class UnsentReplies {
  /** A small reply is never refused, since it may confirm a change. Only reads give more. */
  private static final long MAX_SMALL_BYTES = 1 << 20;

  private static final long ROOM_BYTES = 96 << 20;
  private static final long EXTRA_ROOM_FOR_SMALL_BYTES = 32 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** This is no record, since two replies are never the same, however alike. */
  private static final class Held {
    final Channel channel;
    final long bytes;
    final long sinceNanos = System.nanoTime();

    Held(Channel channel, long bytes) {
      this.channel = channel;
      this.bytes = bytes;
    }
  }

  private final long roomBytes;
  private final Duration patience;

  /** The one that has waited longest comes first. */
  private final Set<Held> replies = new LinkedHashSet<>();

  private long heldBytes;

  public UnsentReplies() {
    this(ROOM_BYTES, PATIENCE);
  }

  /** A caller may take that long over a reply before it must make room for a large one. */
  UnsentReplies(long roomBytes, Duration patience) {
    this.roomBytes = roomBytes;
    this.patience = patience;
  }

  /** Counts the bytes until the write has ended. Without room, it fails and writes nothing. */
  Future<Void> countWhile(HttpConnection connection, long bytes, Supplier<Future<Void>> write) {
    return Future.succeededFuture()
        .map(begun -> hold(NettyChannels.of(connection), bytes))
        .compose(
            held ->
                Future.succeededFuture()
                    .compose(begun -> write.get())
                    .andThen(ended -> release(held)));
  }

  /** Drops the callers who have waited longest, or throws if they deserve more time. */
  synchronized void makeRoomFor(long bytes) {
    boolean small = bytes <= MAX_SMALL_BYTES;
    long maxBytes = roomBytes + (small ? EXTRA_ROOM_FOR_SMALL_BYTES : 0);
    while (heldBytes + bytes > maxBytes && !replies.isEmpty()) {
      Held oldest = replies.iterator().next();
      if (!small && System.nanoTime() - oldest.sinceNanos < patience.toNanos()) {
        throw Refusal.overloaded("The server is busy sending other replies. Try again shortly.");
      }
      release(oldest);
      NettyChannels.closeAtOnce(oldest.channel);
    }
  }

  private synchronized Held hold(Channel channel, long bytes) {
    makeRoomFor(bytes);
    var held = new Held(channel, bytes);
    replies.add(held);
    heldBytes += bytes;
    return held;
  }

  private synchronized void release(Held held) {
    if (replies.remove(held)) {
      heldBytes -= held.bytes;
    }
  }
}
