package dev.stackroll.model.bus;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.function.Function;

/** The JSON between nodes: records by their components, and times as text. It names no class. */
final class WireJson {
  /** A cut travels as one value, which only the buffer's limit on rows bounds. */
  private static final JsonFactory LONG_VALUES =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  static final JsonMapper MAPPER =
      JsonMapper.builder(LONG_VALUES)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .addModule(asText(Instant.class, Instant::parse))
          .addModule(asText(OffsetDateTime.class, OffsetDateTime::parse))
          .addModule(asText(LocalDate.class, LocalDate::parse))
          .addModule(asText(Duration.class, Duration::parse))
          .addModule(asText(ZoneId.class, ZoneId::of))
          .build();

  private WireJson() {}

  private static <T> SimpleModule asText(Class<T> type, Function<String, T> parse) {
    return new SimpleModule(type.getName())
        .addSerializer(type, ToStringSerializer.instance)
        .addDeserializer(
            type,
            new JsonDeserializer<T>() {
              @Override
              public T deserialize(JsonParser parser, DeserializationContext context)
                  throws IOException {
                return parse.apply(parser.getText());
              }
            });
  }
}
