package dev.stackroll.protocol.stacking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.browsers.ExternalErrors;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a sender said of an error besides its type, its message and its frames. */
record ErrorDetails(@Nullable String code, ObjectNode data) {
  /** Sentry's SDKs have no code of their own, but pass on that of the system. */
  private static final List<String> PLACES_OF_CODE =
      List.of(
          "/code",
          "/data/meta/errno/name",
          "/data/meta/errno/number",
          "/data/meta/ns_error/code",
          "/data/meta/signal/name",
          "/data/meta/signal/number");

  /** The server wrote these for its own use, or a trace shows them in another form. */
  private static final Set<String> NOT_DETAILS =
      Set.of(
          "@target",
          "other_errors",
          "_stack_trace",
          "is_group",
          "synthetic",
          ExternalErrors.CAUGHT_BY_WRAPPER);

  /** These only wrap the error's own properties. */
  private static final Set<String> WRAPPERS = Set.of("@ext", "meta", "mechanism_data");

  static ErrorDetails of(JsonNode error) {
    String code = codeOf(error);
    ObjectNode data = Json.object();
    for (var member : error.path("data").properties()) {
      String key = member.getKey();
      if (WRAPPERS.contains(key) && member.getValue() instanceof ObjectNode wrapped) {
        wrapped.forEachEntry(
            (name, value) -> {
              if (!holdsOnly(code, value)) {
                data.set(
                    data.has(name) || error.path("data").has(name) ? key + "." + name : name,
                    value);
              }
            });
      } else if (!NOT_DETAILS.contains(key)) {
        data.set(key, member.getValue());
      }
    }
    return new ErrorDetails(code, data);
  }

  private static @Nullable String codeOf(JsonNode error) {
    return PLACES_OF_CODE.stream()
        .map(place -> error.at(place).asText(""))
        .filter(code -> !code.isEmpty())
        .findFirst()
        .orElse(null);
  }

  /** An object such as {@code {"number":2}} says no more than the code that was read from it. */
  private static boolean holdsOnly(@Nullable String code, JsonNode value) {
    return value.isObject() && value.size() == 1 && value.iterator().next().asText().equals(code);
  }
}
