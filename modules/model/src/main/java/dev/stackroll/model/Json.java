package dev.stackroll.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Reads and writes JSON that Stackroll or one of its stores made. It sets none of the limits that a
 * user's JSON needs.
 */
public final class Json {
  public static final JsonMapper MAPPER = new JsonMapper();

  /** Writes JSON token by token. */
  public interface Writing {
    void to(JsonGenerator json) throws IOException;
  }

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }

  public static JsonNode read(byte[] json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode read(String json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the bytes of what is written. Its buffers are reused, so little else is allocated. */
  public static byte[] write(Writing writing) {
    return bytes(
        new JsonSerializable.Base() {
          @Override
          public void serialize(JsonGenerator json, SerializerProvider types) throws IOException {
            writing.to(json);
          }

          @Override
          public void serializeWithType(
              JsonGenerator json, SerializerProvider types, TypeSerializer typed)
              throws IOException {
            writing.to(json);
          }
        });
  }
}
