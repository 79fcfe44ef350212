package dev.stackroll.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/**
 * A body that changes some fields of a stored thing. Under {@code expected} it may hold fields as
 * its sender last read them. Compare those under the lock that the write takes, or another change
 * can come in between.
 */
final class Edit {
  private static final String EXPECTED = "expected";

  private final Form form;
  private final List<String> fields;

  private Edit(Form form, List<String> fields) {
    this.form = form;
    this.fields = fields;
  }

  static Future<Edit> read(Call call, String... fields) {
    String[] known = Stream.concat(Stream.of(fields), Stream.of(EXPECTED)).toArray(String[]::new);
    return call.form(known).map(form -> new Edit(form, List.of(fields)));
  }

  Form form() {
    return form;
  }

  /** Fails as a conflict if the thing, as the API shows it, is not as its sender expects. */
  void requireUnchanged(ObjectNode stored) {
    if (form.has(EXPECTED)) {
      compare("", form.json().get(EXPECTED), stored.deepCopy().retain(fields), form.json());
    }
  }

  /** After the same check, gives every field: as it was sent, or else as it is stored. */
  Form appliedTo(ObjectNode stored) {
    requireUnchanged(stored);
    ObjectNode whole = Json.object();
    for (String field : fields) {
      whole.set(field, form.has(field) ? form.json().get(field) : stored.get(field));
    }
    return Form.of(whole, fields);
  }

  private static void compare(String prefix, JsonNode expected, JsonNode stored, JsonNode sent) {
    if (!expected.isObject()) {
      throw Refusal.ofField(
          EXPECTED, "The field expected must have the shape of the body, with the values as read.");
    }
    expected.forEachEntry(
        (name, read) -> {
          JsonNode current = stored.get(name);
          if (current == null) {
            throw Refusal.ofField(
                EXPECTED,
                "The field %s in expected is unknown. Name only fields that the body can have."
                    .formatted(Text.quoted(prefix + name)));
          }
          if (current.isObject()) {
            compare(prefix + name + ".", read, current, sent.path(name));
          } else if (!same(current, read) && !same(current, sent.path(name))) {
            // What is already as it was sent loses nothing, so a request can be sent again.
            throw new Problem(
                Problem.Code.CONFLICT,
                "The field %s has changed since it was read, so nothing was saved. Read it again."
                    .formatted(prefix + name));
          }
        });
  }

  /** A browser reads every number as a double, and cannot send back more digits than that. */
  private static boolean same(JsonNode one, JsonNode other) {
    return (one.isNumber() && other.isNumber())
        ? one.doubleValue() == other.doubleValue()
        : one.equals(other);
  }
}
