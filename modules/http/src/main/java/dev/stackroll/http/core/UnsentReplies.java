package dev.stackroll.http.core;

import dev.stackroll.api.Refusal;
import dev.stackroll.api.operation.FileDownload;
import dev.stackroll.api.operation.Reply;
import dev.stackroll.model.ByteBudget;
import dev.stackroll.model.Problem;
import dev.stackroll.model.query.Page;
import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the replies that their callers have not yet taken, over all HTTP verticles. Small replies
 * have room of their own and are never refused, since one may confirm a change that has been made.
 */
public final class UnsentReplies {
  /** Any single event fits in this. Only reads give more. */
  private static final long MAX_SMALL_BYTES = 1 << 20;

  private static final long ROOM_FOR_SMALL_BYTES = 32 << 20;
  private static final long ROOM_FOR_LARGE_BYTES = 96 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Some room, and the replies in it. The one that has waited longest comes first. */
  private record Room(ByteBudget bytes, Duration patience, Set<Held> replies) {
    Room(long maxBytes, Duration patience) {
      this(new ByteBudget(maxBytes), patience, new LinkedHashSet<>());
    }
  }

  private final Room forSmall = new Room(ROOM_FOR_SMALL_BYTES, Duration.ZERO);
  private final Room forLarge;

  public UnsentReplies() {
    this(ROOM_FOR_LARGE_BYTES, PATIENCE);
  }

  /** A caller may take that long over a large reply before it must make room for others. */
  public UnsentReplies(long roomForLargeBytes, Duration patience) {
    forLarge = new Room(roomForLargeBytes, patience);
  }

  /**
   * Sends an encoded reply, as {@link ReplyWriter#send} does.
   *
   * @param refusal gives the reply to send instead, if there is no room for this one
   */
  public Future<Void> send(
      Reply<?> reply, HttpServerRequest request, Function<Problem, Reply<?>> refusal) {
    Held held = tryHold(request.connection(), sizeOf(reply));
    if (held == null) {
      String message = "The server is busy sending other large replies. Try again shortly.";
      return send(refusal.apply(Refusal.overloaded(message)), request, refusal);
    }
    return ReplyWriter.send(reply, request, held::renew).andThen(sent -> held.release());
  }

  /** A download cannot be refused once it has begun, so it takes the room of a full page. */
  private static long sizeOf(Reply<?> reply) {
    if (reply.body() instanceof FileDownload file) {
      return Math.max(file.chunk().length(), file.hasNextPage() ? Page.MAX_BYTES : 0);
    }
    return reply.body() instanceof Reply.Bytes bytes ? bytes.content().length() : 0;
  }

  /** Makes room by dropping the callers who have run out of time. */
  private @Nullable Held tryHold(HttpConnection connection, long bytes) {
    Room room = bytes <= MAX_SMALL_BYTES ? forSmall : forLarge;
    var reply = new Held(room, NettyChannels.of(connection), bytes);
    synchronized (room) {
      while (!room.bytes().tryTake(reply.bytes)) {
        Held oldest = room.replies().iterator().next();
        if (System.nanoTime() - oldest.sinceNanos < room.patience().toNanos()) {
          return null;
        }
        oldest.release();
        NettyChannels.closeAtOnce(oldest.channel);
      }
      reply.sinceNanos = System.nanoTime();
      room.replies().add(reply);
    }
    return reply;
  }

  /** The room of one reply. */
  private static final class Held {
    private final Room room;
    private final Channel channel;
    private final long bytes;
    private long sinceNanos;

    private Held(Room room, Channel channel, long bytes) {
      this.room = room;
      this.channel = channel;
      this.bytes = Math.min(bytes, room.bytes().maxBytes());
    }

    /** A download keeps its room to its end, and its caller's time starts anew with each page. */
    void renew() {
      synchronized (room) {
        if (room.replies().remove(this)) {
          sinceNanos = System.nanoTime();
          room.replies().add(this);
        }
      }
    }

    void release() {
      synchronized (room) {
        if (room.replies().remove(this)) {
          room.bytes().giveBack(bytes);
        }
      }
    }
  }
}
