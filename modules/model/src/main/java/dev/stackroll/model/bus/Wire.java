package dev.stackroll.model.bus;

import com.fasterxml.jackson.databind.JavaType;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets an endpoint be asked from another node, as JSON. Declare it as {@code new Wire<>(home) {}}:
 * the subclass records the two types, and nothing else is ever decoded.
 */
public abstract class Wire<Q, R> {
  /** Which node answers. */
  public enum Home {
    /** Any with the query role, and the asker's own if it can. */
    QUERY,
    /** The one that has the duties which run once. */
    DUTIES,
    /** The one that the asker names, or all. */
    NAMED
  }

  /** A request or a reply on its way between nodes. */
  record Encoded(Buffer json) {}

  private final Home home;

  protected Wire(Home home) {
    this.home = home;
  }

  Home home() {
    return home;
  }

  Future<Encoded> encodeRequest(Vertx vertx, Q request) {
    return encode(vertx, request, 0);
  }

  Future<R> decodeReply(Vertx vertx, Encoded reply) {
    return decode(vertx, reply, 1);
  }

  Future<Encoded> answer(Vertx vertx, Encoded request, Function<Q, Future<R>> handler) {
    return this.<Q>decode(vertx, request, 0)
        .compose(handler)
        .compose(reply -> encode(vertx, reply, 1));
  }

  private Future<Encoded> encode(Vertx vertx, @Nullable Object value, int parameter) {
    return vertx.executeBlocking(
        () ->
            new Encoded(
                Buffer.buffer(WireJson.MAPPER.writerFor(type(parameter)).writeValueAsBytes(value))),
        false);
  }

  private <T> Future<T> decode(Vertx vertx, Encoded value, int parameter) {
    return vertx.executeBlocking(
        () -> WireJson.MAPPER.readValue(value.json().getBytes(), type(parameter)), false);
  }

  private JavaType type(int parameter) {
    return WireJson.MAPPER.constructType(getClass()).findTypeParameters(Wire.class)[parameter];
  }
}
