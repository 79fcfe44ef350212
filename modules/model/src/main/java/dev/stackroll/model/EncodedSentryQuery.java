package dev.stackroll.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/**
 * Reads the query of a Sentry event that was stored while its names and values were left
 * percent-encoded. Events that are stored now have a mark, so that none is decoded twice.
 */
final class EncodedSentryQuery {
  private static final String DECODED_MARK = "query_decoded";
  private static final Pattern SENTRY_ID = Pattern.compile("[0-9a-f]{32}");
  private static final CharMatcher OF_URL = CharMatcher.inRange('!', '~');

  private EncodedSentryQuery() {}

  static void markAsDecoded(ObjectNode stored) {
    if (mayBeEncoded(stored)) {
      stored.put(DECODED_MARK, true);
    }
  }

  /** Gives the data of a stored event, with its query decoded. */
  static ObjectNode decodedData(JsonNode stored) {
    var data = (ObjectNode) stored.required("data");
    if (stored.has(DECODED_MARK) || !mayBeEncoded(stored)) {
      return data;
    }
    ObjectNode copy = data.deepCopy();
    ObjectNode decoded = copy.withObjectProperty("@request").putObject("query_string");
    queryOf(stored)
        .forEachEntry((name, value) -> decoded.put(decode(name), decode(value.asText())));
    return copy;
  }

  /** Every Sentry event has these fields. A query that was sent as an object was never encoded. */
  private static boolean mayBeEncoded(JsonNode stored) {
    JsonNode query = queryOf(stored);
    return !query.isEmpty()
        && stored.has("environment")
        && stored.path("data").has("@level")
        && SENTRY_ID.matcher(stored.path("reference_id").asText()).matches()
        && query
            .valueStream()
            .allMatch(value -> value.isTextual() && OF_URL.matchesAllOf(value.asText()));
  }

  private static JsonNode queryOf(JsonNode stored) {
    return stored.path("data").path("@request").path("query_string");
  }

  private static String decode(String text) {
    return Text.storable(Text.urlDecode(text));
  }
}
