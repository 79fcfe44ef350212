package dev.stackroll.bus;

import static java.util.Objects.requireNonNull;

import dev.stackroll.client.FailureCode;
import dev.stackroll.http.Channels;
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
 * One connection's bytes. It reads a frame at a time, only when asked, and counts what it holds
 * each way.
 */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Vertx vertx;
  private final NetSocket socket;
  private final BridgeSettings settings;
  private final Connections all;
  private final RecordParser parser = RecordParser.newFixed(Integer.BYTES);
  private final Promise<Void> ended = Promise.promise();

  /** Null while no frame is wanted. */
  private @Nullable Consumer<Buffer> reader;

  /** Null between frames. */
  private @Nullable Long frameTimer;

  private long unreadBytes;
  private long unwrittenBytes;

  Connection(Vertx vertx, NetSocket socket, BridgeSettings settings, Connections all) {
    this.vertx = vertx;
    this.socket = socket;
    this.settings = settings;
    this.all = all;
    parser.handler(this::take).pause();
    socket.pause().handler(this::receive).endHandler(end -> end()).exceptionHandler(this::broke);
  }

  /**
   * Completes when no more frames will be read, which is after the last that a leaving client sent.
   */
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
  void next(Consumer<Buffer> frameReader) {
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
    all.countInbound(-frameBytes);
  }

  /** Succeeds when the frame has left, or never will. */
  Future<?> write(Buffer frame) {
    all.makeRoomToWrite();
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

  /** Ends the connection with a last word, if there is room for one. */
  void refuse(FailureCode code, String reason) {
    write(OutboundFrames.error(null, null, new CodedFailure(code, reason)));
    cut();
  }

  /** Does not wait for what is unwritten. */
  void cut() {
    end();
    Channels.cut(((NetSocketInternal) socket).channelHandlerContext().channel().flush());
  }

  private void receive(Buffer bytes) {
    if (ended().isComplete()) {
      return;
    }
    countUnread(bytes.length());
    if (all.holdTooMuchInbound()) {
      refuse(
          FailureCode.OVERLOADED,
          "Too many bytes are arriving at once. Connect again shortly, and repeat what was not"
              + " answered.");
    } else {
      parser.handle(bytes);
    }
  }

  private void take(Buffer record) {
    if (ended().isComplete()) {
      return;
    }
    if (frameTimer == null) {
      countUnread(-Integer.BYTES);
      expect(record.getUnsignedInt(0));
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

  private void expect(long length) {
    if (length == 0) {
      refuse(FailureCode.INVALID_BODY, "A frame cannot be empty.");
    } else if (length > settings.maxFrameBytes()) {
      refuse(
          FailureCode.TOO_LARGE,
          "A frame of %d bytes is over the limit of %d. Send less at a time, after its length in 4 bytes, big-endian."
              .formatted(length, settings.maxFrameBytes()));
    } else {
      parser.fixedSizeMode((int) length);
      frameTimer =
          vertx.setTimer(
              settings.frameTimeout().toMillis(),
              late ->
                  refuse(
                      FailureCode.UPLOAD_TIMEOUT,
                      "A frame took more than %d ms to arrive. Check its length, or send less at a time."
                          .formatted(settings.frameTimeout().toMillis())));
    }
  }

  private void broke(Throwable cause) {
    LOG.debug("A bridge connection broke", cause);
    cut();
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
    all.countInbound(bytes);
  }

  private void countUnwritten(long bytes) {
    unwrittenBytes += bytes;
    all.countOutbound(bytes);
  }
}
