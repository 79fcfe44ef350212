package dev.stackroll.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.stackroll.http.Operation;
import dev.stackroll.http.OperationRequest;
import dev.stackroll.http.Operations;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.bus.Analytics;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.UUID;

/**
 * What one client of the bridge may say, and its answers. Nothing that it sends is put on an event
 * bus: a request is performed as the holder of its token, and a reply address is only a label on
 * the answer.
 */
final class Conversation {
  /** Past this, its next frame waits in the network until an answer has left. */
  private static final int MAX_UNANSWERED = 32;

  private static final byte[] DONE = "{}".getBytes(UTF_8);

  private final Vertx vertx;
  private final Connection connection;
  private final Operations operations;
  private final Subscriptions subscriptions;
  private final Underway underway;
  private final long maxUnansweredBytes;
  private final String ticket = UUID.randomUUID().toString();

  private int unanswered;
  private long unansweredBytes;

  /** Whether a frame is being awaited, or has not yet taken effect. */
  private boolean reading;

  private boolean hasQueried;

  Conversation(
      Vertx vertx,
      Connection connection,
      BridgeSettings settings,
      Operations operations,
      Subscriptions subscriptions,
      Underway underway) {
    this.vertx = vertx;
    this.connection = connection;
    this.operations = operations;
    this.subscriptions = subscriptions;
    this.underway = underway;
    this.maxUnansweredBytes =
        Math.min(settings.maxFrameBytes(), settings.maxBytesInFlight() - settings.maxBodyBytes());
  }

  void start() {
    connection
        .ended()
        .onComplete(
            ended -> {
              PublicNotice.ADDRESSES.forEach(address -> subscriptions.remove(connection, address));
              if (hasQueried && unanswered > 0) {
                Analytics.abandon(vertx, ticket);
              }
            });
    readOn();
  }

  private void readOn() {
    if (!reading && unanswered < MAX_UNANSWERED && unansweredBytes <= maxUnansweredBytes) {
      reading = true;
      connection.next(this::hear);
    }
  }

  private void hear(Buffer json) {
    int bytes = json.length();
    unanswered++;
    unansweredBytes += bytes;
    Future<InboundFrame> parsed =
        vertx.executeBlocking(() -> InboundFrame.read(json.getBytes()), false);
    Future<?> answered =
        parsed.transform(
            frame ->
                frame.succeeded()
                    ? answer(frame.result())
                    : connection
                        .write(OutboundFrames.error(null, null, CodedFailure.of(frame.cause())))
                        .mapEmpty());
    answered.onComplete(
        written -> {
          unanswered--;
          unansweredBytes -= bytes;
          connection.release(bytes);
          readOn();
        });
    // Requests run side by side. Any other frame takes effect before the next is read.
    parsed
        .compose(
            frame -> "send".equals(frame.type()) ? Future.succeededFuture() : answered.mapEmpty())
        .onComplete(
            taken -> {
              reading = false;
              readOn();
            });
  }

  private Future<Void> answer(InboundFrame frame) {
    if ("ping".equals(frame.type())) {
      return connection.write(OutboundFrames.pong()).mapEmpty();
    }
    String replyAddress = frame.replyAddress();
    String errorAddress =
        replyAddress == null && "register".equals(frame.type()) ? frame.address() : replyAddress;
    return underway
        .run(
            () ->
                perform(frame)
                    .compose(
                        reply ->
                            replyAddress == null
                                ? Future.succeededFuture()
                                : connection
                                    .write(OutboundFrames.reply(replyAddress, reply))
                                    .<Void>mapEmpty()))
        .recover(
            failure ->
                connection
                    .write(
                        OutboundFrames.error(
                            errorAddress, frame.address(), CodedFailure.of(failure)))
                    .mapEmpty());
  }

  private Future<byte[]> perform(InboundFrame frame) {
    if (frame.misspeltHeader() != null) {
      throw Requests.misspelt(frame.misspeltHeader());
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
      case "publish" ->
          throw new Problem(Problem.Code.FORBIDDEN, "A client cannot publish. Send a request.");
      default ->
          throw new Problem(
              Problem.Code.INVALID_REQUEST,
              "A frame's type must be send, register, unregister or ping.");
    };
  }

  private Future<byte[]> request(InboundFrame frame) {
    Operation operation = Requests.BY_ADDRESS.get(frame.address());
    if (operation == null) {
      throw refused(frame, "sent to", Requests.BY_ADDRESS.keySet());
    }
    hasQueried |= operation == Operation.QUERY;
    return operations.perform(
        frame.requireToken(),
        new OperationRequest(
            operation,
            frame.projectId(),
            frame.idempotencyKey(),
            frame.body(),
            connection.peer(),
            ticket));
  }

  private static String noticeAddress(InboundFrame frame) {
    String address = frame.address();
    if (address == null || !PublicNotice.ADDRESSES.contains(address)) {
      throw refused(frame, "registered on", PublicNotice.ADDRESSES);
    }
    return address;
  }

  private static Problem refused(InboundFrame frame, String use, Collection<String> allowed) {
    return new Problem(
        Problem.Code.FORBIDDEN,
        "The address %s cannot be %s. Use one of: %s."
            .formatted(
                Text.quoted(Strings.nullToEmpty(frame.address())),
                use,
                String.join(", ", allowed)));
  }
}
