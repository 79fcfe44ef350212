package dev.stackroll.api.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Supplier;

/**
 * A body that is not checked until its operation reads it. An operation takes this in place of the
 * record if something must be refused first, such as an id that names nothing.
 */
public final class RequestBody<T> {
  private final Supplier<JsonNode> json;
  private final Class<T> type;

  public RequestBody(byte[] body, Class<T> type) {
    this(() -> BodyReader.parse(body, BodyReader.fieldNames(type)), type);
  }

  RequestBody(Supplier<JsonNode> json, Class<T> type) {
    this.json = json;
    this.type = type;
  }

  public T read() {
    return readPart(type);
  }

  /** Checks and reads only the fields of a smaller record. */
  public <P> P readPart(Class<P> part) {
    return BodyReader.read(json(), part);
  }

  /** The names of its fields are checked, but their values are not. */
  public JsonNode json() {
    return json.get();
  }
}
