package dev.stackroll.messaging;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets an endpoint be asked from another node, by writing its requests and replies as JSON. Declare
 * it as {@code new RemoteCodec<>(target) {}}. The anonymous subclass records the two types, so a
 * message never names a class and nothing else is ever decoded.
 */
public abstract class RemoteCodec<Q, R> {
  /** Says which node answers. */
  public enum Target {
    /** Any node with the query role answers, and the asker's own is preferred. */
    QUERY_NODE,
    /** The node that runs the singleton jobs answers. */
    SINGLETON_NODE,
    /** The endpoint's owner answers, or every node if all are asked. */
    NAMED_NODE
  }

  /** A request or a reply on its way between nodes. */
  public record Encoded(Buffer json) {}

  private static final int REQUEST = 0;
  private static final int REPLY = 1;

  /** A cut travels as one string, whose length only the limit on buffered rows bounds. */
  private static final StreamReadConstraints LONG_STRINGS =
      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();

  private static final JsonMapper MAPPER =
      JsonMapper.builder(JsonFactory.builder().streamReadConstraints(LONG_STRINGS).build())
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .addModule(asText(Instant.class, Instant::parse))
          .addModule(asText(OffsetDateTime.class, OffsetDateTime::parse))
          .addModule(asText(LocalDate.class, LocalDate::parse))
          .addModule(asText(Duration.class, Duration::parse))
          .addModule(asText(ZoneId.class, ZoneId::of))
          .build();

  private final Target target;

  protected RemoteCodec(Target target) {
    this.target = target;
  }

  public Target target() {
    return target;
  }

  public Future<Encoded> encodeRequest(Vertx vertx, Q request) {
    return encode(vertx, request, REQUEST);
  }

  public Future<R> decodeReply(Vertx vertx, Encoded reply) {
    return decode(vertx, reply, REPLY);
  }

  Future<Encoded> answer(Vertx vertx, Encoded request, Function<Q, Future<R>> handler) {
    return this.<Q>decode(vertx, request, REQUEST)
        .compose(handler)
        .compose(reply -> encode(vertx, reply, REPLY));
  }

  private Future<Encoded> encode(Vertx vertx, @Nullable Object value, int side) {
    return vertx.executeBlocking(
        () -> new Encoded(Buffer.buffer(MAPPER.writerFor(typeOf(side)).writeValueAsBytes(value))),
        false);
  }

  private <T> Future<T> decode(Vertx vertx, Encoded value, int side) {
    return vertx.executeBlocking(
        () -> MAPPER.readValue(value.json().getBytes(), typeOf(side)), false);
  }

  private JavaType typeOf(int side) {
    return MAPPER.constructType(getClass()).findTypeParameters(RemoteCodec.class)[side];
  }

  private static <T> SimpleModule asText(Class<T> type, Function<String, T> parse) {
    JsonDeserializer<T> deserializer =
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            return parse.apply(parser.getText());
          }
        };
    return new SimpleModule(type.getName())
        .addSerializer(type, ToStringSerializer.instance)
        .addDeserializer(type, deserializer);
  }
}
