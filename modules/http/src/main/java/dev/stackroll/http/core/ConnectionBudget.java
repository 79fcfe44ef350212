package dev.stackroll.http.core;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.stackroll.api.Refusal;
import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the connections of all HTTP verticles. Browsers keep theirs open long after a beacon, so a
 * plain cap would soon lock everybody out; the one that has been idle longest makes room instead.
 */
public final class ConnectionBudget {
  /** This many may be idle, and as many busy. That is how many requests may wait for PostgreSQL. */
  private static final int MAX_CONNECTIONS = 4_096;

  private final int max;

  /** The oldest comes first. A connection is idle until a request's headers have arrived. */
  private final Set<Channel> idle = new LinkedHashSet<>();

  /** A request can begin before the reply to the one before has left. */
  private final Multiset<Channel> busy = HashMultiset.create();

  public ConnectionBudget() {
    this(MAX_CONNECTIONS);
  }

  public ConnectionBudget(int max) {
    this.max = max;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is the future that is listened to.
  public void opened(HttpConnection connection) {
    Channel channel = NettyChannels.of(connection);
    markIdle(channel);
    // The connection's own close handler is lost when it becomes a WebSocket.
    channel.closeFuture().addListener(closed -> forget(channel));
  }

  /** Keeps the connection until {@link #end}, which must follow even if there is no room. */
  public synchronized Future<Void> begin(HttpConnection connection) {
    Channel channel = NettyChannels.of(connection);
    if (idle.remove(channel) || busy.contains(channel)) {
      busy.add(channel);
    }
    return busy.elementSet().size() <= max
        ? Future.succeededFuture()
        : Future.failedFuture(
            Refusal.overloaded(
                "The server is working on its limit of %d requests. Try again shortly."
                    .formatted(max)));
  }

  public synchronized void end(HttpConnection connection) {
    Channel channel = NettyChannels.of(connection);
    if (busy.remove(channel, 1) == 1) {
      markIdle(channel);
    }
  }

  private synchronized void markIdle(Channel channel) {
    idle.add(channel);
    if (idle.size() > max) {
      Channel oldest = idle.iterator().next();
      idle.remove(oldest);
      NettyChannels.closeAtOnce(oldest);
    }
  }

  private synchronized void forget(Channel channel) {
    idle.remove(channel);
    busy.setCount(channel, 0);
  }
}
