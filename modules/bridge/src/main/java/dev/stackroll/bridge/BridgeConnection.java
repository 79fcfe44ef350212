package dev.stackroll.bridge;

import static java.util.Objects.requireNonNull;

import dev.stackroll.client.FailureCode;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes the bytes of one connection. It reads a frame at a time, only when asked, and
 * counts what it holds each way.
 */
final class BridgeConnection {
  private static final Logger LOG = LoggerFactory.getLogger(BridgeConnection.class);
  private static final String TOO_SLOW =
      "A frame took more than %d ms to arrive. Check its length, or send less at a time.";

  private final Vertx vertx;
  private final NetSocket socket;
  private final BridgeSettings settings;
  private final BridgeConnections connections;
  private final RecordParser parser = RecordParser.newFixed(Integer.BYTES);
  private final Promise<Void> ended = Promise.promise();

  /** This is null while no frame is wanted. */
  private @Nullable Consumer<Buffer> reader;

  /** This is null between frames. */
  private @Nullable Long frameTimer;

  private long unreadBytes;
  private long unwrittenBytes;

  BridgeConnection(
      Vertx vertx, NetSocket socket, BridgeSettings settings, BridgeConnections connections) {
    this.vertx = vertx;
    this.socket = socket;
    this.settings = settings;
    this.connections = connections;
    parser.handler(this::onRecord).pause();
    socket.pause().handler(this::receive).endHandler(end -> end()).exceptionHandler(this::onError);
  }

  /** Completes when reading has ended, which is after the last frame of a leaving client. */
  Future<Void> ended() {
    return ended.future();
  }

  String peer() {
    return socket.remoteAddress().hostAddress();
  }

  long unwrittenBytes() {
    return unwrittenBytes;
  }

  /** Hands over the next frame, whose bytes stay counted until {@link #release}. */
  void readNextFrame(Consumer<Buffer> frameReader) {
    if (ended().isComplete()) {
      return;
    }
    reader = frameReader;
    parser.resume();
    if (reader != null) {
      socket.resume();
    }
  }

  void release(int frameBytes) {
    connections.countInbound(-frameBytes);
  }

  /** Succeeds when the frame has left, or never will. */
  Future<?> write(Buffer frame) {
    connections.makeRoomToWrite();
    if (ended().isComplete()) {
      return Future.succeededFuture();
    }
    int bytes = frame.length();
    countUnwritten(bytes);
    return socket
        .write(frame)
        .otherwiseEmpty()
        .andThen(
            gone -> {
              if (!ended().isComplete()) {
                countUnwritten(-bytes);
              }
            });
  }

  /** Ends the connection with an error frame, if there is room for one. */
  void refuse(FailureCode code, String reason) {
    write(OutboundFrames.error(null, null, new CodedFailure(code, reason)));
    closeAtOnce();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Callers listen to ended() instead.
  void closeAtOnce() {
    end();
    // Each of Vert.x's ways to close first waits for the write queue, which may never drain.
    Channel channel = ((NetSocketInternal) socket).channelHandlerContext().channel();
    ChannelHandlerContext first = channel.flush().pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }

  private void receive(Buffer bytes) {
    if (ended().isComplete()) {
      return;
    }
    countUnread(bytes.length());
    if (connections.holdsTooMuchInbound()) {
      refuse(
          FailureCode.OVERLOADED,
          "Too many bytes are arriving at once. Connect again shortly, and repeat what was not"
              + " answered.");
    } else {
      parser.handle(bytes);
    }
  }

  private void onRecord(Buffer record) {
    if (ended().isComplete()) {
      return;
    }
    if (frameTimer == null) {
      countUnread(-Integer.BYTES);
      expectFrame(record.getUnsignedInt(0));
      return;
    }
    vertx.cancelTimer(frameTimer);
    frameTimer = null;
    unreadBytes -= record.length();
    parser.fixedSizeMode(Integer.BYTES);
    parser.pause();
    socket.pause();
    Consumer<Buffer> waiting = requireNonNull(reader);
    reader = null;
    waiting.accept(record);
  }

  private void expectFrame(long length) {
    if (length == 0) {
      refuse(FailureCode.INVALID_BODY, "A frame cannot be empty.");
    } else if (length > settings.maxFrameBytes()) {
      refuse(
          FailureCode.TOO_LARGE,
          "A frame of %d bytes is over the limit of %d. Send less at a time, after its length in 4 bytes, big-endian."
              .formatted(length, settings.maxFrameBytes()));
    } else {
      parser.fixedSizeMode((int) length);
      long millis = settings.frameTimeout().toMillis();
      frameTimer =
          vertx.setTimer(
              millis, late -> refuse(FailureCode.UPLOAD_TIMEOUT, TOO_SLOW.formatted(millis)));
    }
  }

  private void onError(Throwable cause) {
    LOG.debug("A bridge connection broke", cause);
    closeAtOnce();
  }

  private void end() {
    if (!ended().isComplete()) {
      if (frameTimer != null) {
        vertx.cancelTimer(frameTimer);
      }
      countUnread(-unreadBytes);
      countUnwritten(-unwrittenBytes);
      ended.complete();
    }
  }

  private void countUnread(long bytes) {
    unreadBytes += bytes;
    connections.countInbound(bytes);
  }

  private void countUnwritten(long bytes) {
    unwrittenBytes += bytes;
    connections.countOutbound(bytes);
  }
}
