package dev.stackroll.api.json;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the API's spelling of JSON. Names are in snake case, enums are in lower case, times are in
 * ISO 8601, and a null field is left out unless it has {@code @ShownIfNull}.
 */
public final class ApiJson {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, ALWAYS))
          .addModule(
              new SimpleModule()
                  .addSerializer(Enum.class, asText(ApiJson::key))
                  .addKeySerializer(Enum.class, new EnumKeys())
                  .addSerializer(Instant.class, asText(Instant::toString))
                  .addSerializer(
                      OffsetDateTime.class, asText(DateTimeFormatter.ISO_OFFSET_DATE_TIME::format)))
          .build();

  private static final class EnumKeys extends JsonSerializer<Object> {
    @Override
    public void serialize(Object constant, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeFieldName(key((Enum<?>) constant));
    }
  }

  private ApiJson() {}

  /** Jackson's own lower case follows the default locale, which breaks the letter I in Turkish. */
  public static String key(Enum<?> constant) {
    return Text.lower(constant.name());
  }

  public static List<String> keys(Class<?> enumType) {
    return Stream.of(enumType.getEnumConstants()).map(each -> key((Enum<?>) each)).toList();
  }

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Object value) {
    return new String(bytes(value), UTF_8);
  }

  public static ObjectNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** Passes on any refusal that the record's constructor throws. */
  public static <T> T bind(JsonNode json, Class<T> type) {
    try {
      return MAPPER.treeToValue(json, type);
    } catch (JsonProcessingException e) {
      throw e.getCause() instanceof RuntimeException refusal
          ? refusal
          : new UncheckedIOException(e);
    }
  }

  private static <T> JsonSerializer<T> asText(Function<T, String> spelling) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        out.writeString(spelling.apply(value));
      }
    };
  }
}
