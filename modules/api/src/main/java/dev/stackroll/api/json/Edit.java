package dev.stackroll.api.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.api.Refusal;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A body that changes a stored thing. Under {@code expected} it may hold fields as its sender last
 * read them. Compare those under the lock that the write takes, or another change can come between.
 */
public class Edit<T> {
  public static final String EXPECTED = "expected";

  private final byte[] body;
  final Class<T> type;

  public Edit(byte[] body, Class<T> type) {
    this.body = body;
    this.type = type;
  }

  public T read() {
    return BodyReader.read(json(), type);
  }

  /** Fails as a conflict if the thing, given as its reply record, is not as the sender expects. */
  public void requireUnchanged(Object stored) {
    JsonNode sent = json();
    if (sent.hasNonNull(EXPECTED)) {
      ObjectNode current = ApiJson.tree(stored).retain(BodyReader.fieldNames(type));
      compare("", sent.get(EXPECTED), current, sent);
    }
  }

  JsonNode json() {
    List<String> fields = new ArrayList<>(BodyReader.fieldNames(type));
    fields.add(EXPECTED);
    return BodyReader.parse(body, fields);
  }

  private static void compare(String prefix, JsonNode expected, JsonNode stored, JsonNode sent) {
    if (!expected.isObject()) {
      throw Refusal.ofField(
          EXPECTED, "The field expected must have the shape of the body, with the values as read.");
    }
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      String name = field.getKey();
      JsonNode current = stored.get(name);
      if (current == null) {
        throw Refusal.ofField(
            EXPECTED,
            "The field %s in expected is unknown. Name only fields that the body can have."
                .formatted(Text.quoted(prefix + name)));
      }
      if (current.isObject()) {
        compare(prefix + name + ".", field.getValue(), current, sent.path(name));
      } else if (!same(current, field.getValue()) && !same(current, sent.path(name))) {
        // A field that already has the sent value is no conflict, so a request can be repeated.
        throw new Problem(
            Problem.Code.CONFLICT,
            "The field %s has changed since it was read, so nothing was saved. Read it again."
                .formatted(prefix + name));
      }
    }
  }

  /** A browser reads every number as a double, and cannot send back more digits than that. */
  private static boolean same(JsonNode one, JsonNode other) {
    return (one.isNumber() && other.isNumber())
        ? one.doubleValue() == other.doubleValue()
        : one.equals(other);
  }
}
