package dev.stackroll.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.formats.PercentEncoding;
import java.util.regex.Pattern;

/**
 * Reads the query of a Sentry event that schema 13 stored percent-encoded. Every later query is
 * stored with a mark, so that it is not decoded twice.
 */
final class EncodedSentryQuery {
  private static final String DECODED_MARK = "query_decoded";
  private static final Pattern SENTRY_ID = Pattern.compile("[0-9a-f]{32}");

  private EncodedSentryQuery() {}

  static void markAsDecoded(ObjectNode stored) {
    if (!queryOf(stored).isEmpty()) {
      stored.put(DECODED_MARK, true);
    }
  }

  /** Gives the data of a stored event, with its query decoded. */
  static ObjectNode decodedData(JsonNode stored) {
    var data = (ObjectNode) stored.required("data");
    if (stored.has(DECODED_MARK) || !looksEncoded(stored)) {
      return data;
    }
    ObjectNode copy = data.deepCopy();
    ObjectNode decoded = copy.withObjectProperty("@request").putObject("query_string");
    queryOf(stored)
        .forEachEntry(
            (name, value) ->
                decoded.put(PercentEncoding.decode(name), PercentEncoding.decode(value.asText())));
    return copy;
  }

  /** A plus sign alone proves nothing, since an SDK may have sent a decoded {@code c++}. */
  private static boolean looksEncoded(JsonNode stored) {
    JsonNode query = queryOf(stored);
    return query
            .propertyStream()
            .anyMatch(
                each ->
                    PercentEncoding.isUsedIn(each.getKey())
                        || PercentEncoding.isUsedIn(each.getValue().asText()))
        && query.valueStream().allMatch(JsonNode::isTextual)
        && isFromSentry(stored);
  }

  private static boolean isFromSentry(JsonNode stored) {
    return stored.has("environment")
        && stored.path("data").has("@level")
        && SENTRY_ID.matcher(stored.path("reference_id").asText()).matches();
  }

  private static JsonNode queryOf(JsonNode stored) {
    return stored.path("data").path("@request").path("query_string");
  }
}
