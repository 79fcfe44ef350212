package dev.stackroll.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.json.ApiJson;
import dev.stackroll.model.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyFailure;
import org.jspecify.annotations.Nullable;

/** Writes frames as Vert.x's TCP event-bus bridge does: a length in four bytes, then JSON. */
final class OutboundFrames {
  private static final byte[] BODY_FIELD = ",\"body\":".getBytes(UTF_8);

  private OutboundFrames() {}

  static Buffer pong() {
    return framed(Json.object().put("type", "pong"));
  }

  static Buffer reply(String replyAddress, byte[] body) {
    return message(replyAddress, true, body);
  }

  static Buffer notice(PublicNotice notice) {
    return message(notice.address(), false, ApiJson.bytes(notice.body()));
  }

  /** The client listens for the error on {@code to}, and had named {@code source}. */
  static Buffer error(@Nullable String to, @Nullable String source, CodedFailure failure) {
    return framed(
        Json.object()
            .put("type", "err")
            .put("address", to)
            .put("sourceAddress", source)
            .put("failureCode", failure.code().number())
            .put("failureType", ReplyFailure.RECIPIENT_FAILURE.name())
            .put("message", failure.message())
            .removeNulls());
  }

  /** The body is JSON already, and may be megabytes long. */
  private static Buffer message(String address, boolean isReply, byte[] body) {
    ObjectNode envelope =
        Json.object().put("type", "message").put("address", address).put("send", isReply);
    envelope.putObject("headers");
    byte[] head = Json.bytes(envelope);
    int length = head.length + BODY_FIELD.length + body.length;
    return Buffer.buffer(Integer.BYTES + length)
        .appendInt(length)
        .appendBytes(head, 0, head.length - 1)
        .appendBytes(BODY_FIELD)
        .appendBytes(body)
        .appendByte((byte) '}');
  }

  private static Buffer framed(ObjectNode json) {
    byte[] bytes = Json.bytes(json);
    return Buffer.buffer().appendInt(bytes.length).appendBytes(bytes);
  }
}
