package dev.stackroll.http.core;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/** Reaches under Vert.x, to the Netty channel of a connection. */
public final class NettyChannels {
  private NettyChannels() {}

  public static Channel of(HttpConnection connection) {
    return ((ConnectionBase) connection).channel();
  }

  /** Each of Vert.x's ways to close first waits for the write queue, which may never drain. */
  @SuppressWarnings("FutureReturnValueIgnored") // Whoever cares has a close handler.
  public static void closeAtOnce(Channel channel) {
    // A channel that has closed has no handlers left.
    ChannelHandlerContext first = channel.pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }
}
