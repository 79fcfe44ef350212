package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.stackroll.analytics.AnalyticsEndpoints;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Answers the frames of one client of the bridge. Nothing that it sends is put on an event bus: a
 * request is performed as the holder of its token, and a reply address is only a label on the
 * answer.
 */
final class FrameHandler {
  /** Past this many, the next frame waits in the network until an answer has left. */
  private static final int MAX_UNANSWERED = 32;

  private static final byte[] DONE = "{}".getBytes(UTF_8);

  private final Vertx vertx;
  private final BridgeConnection connection;
  private final BusOperations operations;
  private final BridgeSubscriptions subscriptions;
  private final PendingRequests pending;
  private final long maxUnansweredBytes;
  private final String ticket = UUID.randomUUID().toString();

  private int unanswered;
  private long unansweredBytes;

  /** This is true while a frame is being awaited, or has not yet taken effect. */
  private boolean reading;

  private boolean hasQueried;

  FrameHandler(
      Vertx vertx,
      BridgeConnection connection,
      BridgeSettings settings,
      BusOperations operations,
      BridgeSubscriptions subscriptions,
      PendingRequests pending) {
    this.vertx = vertx;
    this.connection = connection;
    this.operations = operations;
    this.subscriptions = subscriptions;
    this.pending = pending;
    this.maxUnansweredBytes =
        Math.min(settings.maxFrameBytes(), settings.maxBytesInFlight() - settings.maxBodyBytes());
  }

  void start() {
    connection.ended().onComplete(ended -> leave());
    readMoreIfAllowed();
  }

  private void leave() {
    PublicNotice.ADDRESSES.forEach(address -> subscriptions.remove(connection, address));
    if (hasQueried && unanswered > 0) {
      AnalyticsEndpoints.abandon(vertx, ticket);
    }
  }

  private void readMoreIfAllowed() {
    if (!reading && unanswered < MAX_UNANSWERED && unansweredBytes <= maxUnansweredBytes) {
      reading = true;
      connection.readNextFrame(this::onFrame);
    }
  }

  private void onFrame(Buffer json) {
    int bytes = json.length();
    unanswered++;
    unansweredBytes += bytes;
    Future<InboundFrame> parsed =
        vertx.executeBlocking(() -> InboundFrame.read(json.getBytes()), false);
    Future<?> answered =
        parsed.transform(
            frame ->
                frame.succeeded() ? answer(frame.result()) : refuse(null, null, frame.cause()));
    answered.onComplete(
        written -> {
          unanswered--;
          unansweredBytes -= bytes;
          connection.release(bytes);
          readMoreIfAllowed();
        });
    // Requests run side by side. Any other frame takes effect before the next is read.
    parsed
        .compose(
            frame -> "send".equals(frame.type()) ? Future.succeededFuture() : answered.mapEmpty())
        .onComplete(
            taken -> {
              reading = false;
              readMoreIfAllowed();
            });
  }

  private Future<Void> answer(InboundFrame frame) {
    if ("ping".equals(frame.type())) {
      return connection.write(OutboundFrames.pong()).mapEmpty();
    }
    String replyAddress = frame.replyAddress();
    String errorAddress =
        replyAddress == null && "register".equals(frame.type()) ? frame.address() : replyAddress;
    return pending
        .run(() -> perform(frame).compose(body -> reply(replyAddress, body)))
        .recover(failure -> refuse(errorAddress, frame.address(), failure));
  }

  private Future<Void> reply(@Nullable String replyAddress, byte[] body) {
    return replyAddress == null
        ? Future.succeededFuture()
        : connection.write(OutboundFrames.reply(replyAddress, body)).mapEmpty();
  }

  private Future<Void> refuse(@Nullable String to, @Nullable String source, Throwable failure) {
    return connection.write(OutboundFrames.error(to, source, CodedFailure.of(failure))).mapEmpty();
  }

  private Future<byte[]> perform(InboundFrame frame) {
    if (frame.misspeltHeader() != null) {
      throw BusRequest.misspelt(frame.misspeltHeader());
    }
    return switch (Strings.nullToEmpty(frame.type())) {
      case "send" -> request(frame);
      case "register" ->
          subscriptions
              .add(connection, noticeAddress(frame), frame.requireToken(), frame.projectId())
              .map(DONE);
      case "unregister" -> {
        subscriptions.remove(connection, noticeAddress(frame));
        yield Future.succeededFuture(DONE);
      }
      case "publish" -> throw Refusal.forbidden("A client cannot publish. Send a request.");
      default ->
          throw Refusal.invalidRequest(
              "A frame's type must be send, register, unregister or ping.");
    };
  }

  private Future<byte[]> request(InboundFrame frame) {
    BusOperation operation = BusOperation.BY_ADDRESS.get(frame.address());
    if (operation == null) {
      throw wrongAddress(frame, "sent to", BusOperation.BY_ADDRESS.keySet());
    }
    hasQueried |= operation == BusOperation.QUERY;
    String peer = connection.peer();
    return operations.perform(
        frame.requireToken(),
        new BusRequest(
            operation, frame.projectId(), frame.idempotencyKey(), frame.body(), peer, ticket));
  }

  private static String noticeAddress(InboundFrame frame) {
    String address = frame.address();
    if (address == null || !PublicNotice.ADDRESSES.contains(address)) {
      throw wrongAddress(frame, "registered on", PublicNotice.ADDRESSES);
    }
    return address;
  }

  private static Problem wrongAddress(InboundFrame frame, String use, Collection<String> allowed) {
    String address = Text.quoted(Strings.nullToEmpty(frame.address()));
    return Refusal.forbidden(
        "The address %s cannot be %s. Use one of: %s."
            .formatted(address, use, String.join(", ", allowed)));
  }
}
