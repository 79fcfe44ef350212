package dev.stackroll.protocol.sentry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.stackroll.model.Json;
import dev.stackroll.model.formats.PercentEncoding;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the fields that Sentry's SDKs spell in several ways. */
final class SentryFields {
  private SentryFields() {}

  /** Returns the first candidate that is a scalar and is not blank. */
  static @Nullable String firstText(JsonNode... candidates) {
    return Arrays.stream(candidates)
        .filter(JsonNode::isValueNode)
        .map(node -> node.asText(""))
        .filter(text -> !text.isBlank())
        .findFirst()
        .orElse(null);
  }

  /** An object or a list that stands in place of a text is written as JSON. */
  static String asText(JsonNode sent) {
    return sent.isContainerNode() ? sent.toString() : sent.asText();
  }

  /** A list may be sent bare or under the key {@code values}, and a lone item without a list. */
  static List<JsonNode> objectList(JsonNode sent) {
    JsonNode list = sent.has("values") ? sent.path("values") : sent;
    return (list.isArray() ? list.valueStream() : Stream.of(list))
        .filter(item -> item.isObject() && !item.isEmpty())
        .toList();
  }

  /** A map may be sent as an object, or as a list of pairs. */
  static ObjectNode asMap(JsonNode sent) {
    if (sent instanceof ObjectNode map) {
      return map;
    }
    ObjectNode map = Json.object();
    forEachPair(sent, map::set);
    return map;
  }

  /** Cookies may also be sent as text, such as {@code a=1; b=2}. */
  static ObjectNode asCookies(JsonNode sent) {
    ObjectNode cookies = asMap(sent);
    forEachPairInText(sent, ';', cookies::put);
    return cookies;
  }

  /** Only a query that is sent as text is still encoded. A repeated name gets a list of values. */
  static ObjectNode asQuery(JsonNode sent) {
    ObjectNode query = sent instanceof ObjectNode map ? map : Json.object();
    forEachPair(sent, (name, value) -> addValue(query, name, value));
    forEachPairInText(
        sent,
        '&',
        (name, value) ->
            addValue(
                query,
                PercentEncoding.decode(CharMatcher.is('?').trimLeadingFrom(name)),
                TextNode.valueOf(PercentEncoding.decode(value))));
    return query;
  }

  private static void addValue(ObjectNode query, String name, JsonNode value) {
    JsonNode earlier = query.putIfAbsent(name, value);
    if (earlier instanceof ArrayNode values) {
      values.add(value);
    } else if (earlier != null) {
      query.putArray(name).add(earlier).add(value);
    }
  }

  private static void forEachPair(JsonNode sent, BiConsumer<String, JsonNode> action) {
    for (JsonNode pair : sent.isArray() ? sent : List.<JsonNode>of()) {
      if (pair.isArray() && pair.size() == 2 && pair.hasNonNull(0)) {
        action.accept(pair.get(0).asText(), pair.get(1));
      }
    }
  }

  private static void forEachPairInText(
      JsonNode sent, char separator, BiConsumer<String, String> action) {
    String text = sent.isTextual() ? sent.asText() : "";
    for (String pair : Splitter.on(separator).trimResults().omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      action.accept(parts.get(0), parts.size() > 1 ? parts.get(1) : "");
    }
  }

  static void copyIfPresent(JsonNode from, String field, ObjectNode to, String name) {
    if (from.hasNonNull(field)) {
      to.set(name, from.get(field));
    }
  }
}
