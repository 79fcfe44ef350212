package dev.stackroll.protocol.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.stackroll.model.Json;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.protocol.tracking.TrackingOptions.Precision;
import dev.stackroll.protocol.tracking.TrackingOptions.Privacy;
import dev.stackroll.protocol.tracking.TrackingOptions.VisitorMode;
import dev.stackroll.protocol.tracking.TrackingOptions.Web;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The form of {@link TrackingOptions} in the API and in the store. */
final class OptionsJson {
  /** Of an event's custom dimensions, and of its values. */
  private static final int USUAL_COUNT = 32;

  private static final int MAX_COUNT = 128;

  private final JsonNode json;

  private OptionsJson(JsonNode json) {
    this.json = json;
  }

  static TrackingOptions read(JsonNode json) {
    var sent = new OptionsJson(json);
    return new TrackingOptions(
        new Privacy(
            sent.choice("visitors", VisitorMode.DAILY),
            sent.choice("place_precision", Precision.CITY),
            sent.flag("user_agent_details", true),
            sent.flag("user_agent_versions", false),
            sent.flag("keep_query", false),
            sent.texts("allowed_dimensions", OptionsJson::dimension),
            sent.texts("denied_dimensions", OptionsJson::dimension),
            sent.number("max_dimensions", USUAL_COUNT, 0, MAX_COUNT),
            sent.number("max_values", USUAL_COUNT, 0, MAX_COUNT),
            sent.number(
                "max_dimension_length", Hit.MAX_DIMENSION_LENGTH, 1, Hit.MAX_DIMENSION_LENGTH)),
        new Web(
            sent.flag("store_bots", false),
            sent.flag("trim_trailing_slash", true),
            sent.flag("lowercase_paths", false),
            sent.sources("sources"),
            sent.texts("internal_hosts", OptionsJson::host),
            sent.texts("browser_events", Names::name)));
  }

  static ObjectNode write(TrackingOptions options) {
    Privacy privacy = options.privacy();
    Web web = options.web();
    return Json.object()
        .put("visitors", Text.lower(privacy.visitors().name()))
        .put("place_precision", Text.lower(privacy.placePrecision().name()))
        .put("user_agent_details", privacy.userAgentDetails())
        .put("user_agent_versions", privacy.userAgentVersions())
        .put("keep_query", privacy.keepQuery())
        .<ObjectNode>set("allowed_dimensions", Json.MAPPER.valueToTree(privacy.allowedDimensions()))
        .<ObjectNode>set("denied_dimensions", Json.MAPPER.valueToTree(privacy.deniedDimensions()))
        .put("max_dimensions", privacy.maxDimensions())
        .put("max_values", privacy.maxValues())
        .put("max_dimension_length", privacy.maxDimensionLength())
        .put("store_bots", web.storeBots())
        .put("trim_trailing_slash", web.trimTrailingSlash())
        .put("lowercase_paths", web.lowercasePaths())
        .<ObjectNode>set("sources", Json.MAPPER.valueToTree(web.sources()))
        .<ObjectNode>set("internal_hosts", Json.MAPPER.valueToTree(web.internalHosts()))
        .set("browser_events", Json.MAPPER.valueToTree(web.browserEvents()));
  }

  /** As a sender or as a filter spells it. */
  private static String dimension(String sent) {
    String name = Names.name(sent);
    return name.isEmpty() || Dimensions.isCustom(name) ? name : Names.stored(name);
  }

  /** From a host or a whole URL. */
  private static String host(String sent) {
    String text = Names.dimensionValue(sent, Hit.MAX_DIMENSION_LENGTH);
    return Url.parse(text.contains("//") ? text : "//" + text).host();
  }

  private boolean flag(String field, boolean usually) {
    require(field, JsonNode::isBoolean, "true or false");
    return json.path(field).asBoolean(usually);
  }

  private int number(String field, int usually, int least, int most) {
    require(
        field,
        value -> value.isInt() && value.intValue() >= least && value.intValue() <= most,
        "a whole number from %d to %d".formatted(least, most));
    return json.path(field).asInt(usually);
  }

  private <E extends Enum<E>> E choice(String field, E usually) {
    Map<String, E> choices =
        Maps.uniqueIndex(
            EnumSet.allOf(usually.getDeclaringClass()), choice -> Text.lower(choice.name()));
    require(
        field,
        value -> choices.containsKey(value.asText()),
        "one of: " + String.join(", ", choices.keySet()));
    return choices.getOrDefault(json.path(field).asText(), usually);
  }

  private Set<String> texts(String field, UnaryOperator<String> normalise) {
    require(
        field,
        list ->
            list.isArray()
                && list.valueStream()
                    .allMatch(
                        item -> item.isTextual() && !normalise.apply(item.asText()).isEmpty()),
        "a list of names");
    return json.path(field)
        .valueStream()
        .map(JsonNode::asText)
        .map(normalise)
        .collect(ImmutableSet.toImmutableSet());
  }

  private Map<String, String> sources(String field) {
    require(
        field,
        map -> map.isObject() && map.propertyStream().allMatch(OptionsJson::namesHost),
        "an object of hosts and their names, such as {\"lobste.rs\": \"Lobsters\"}");
    return json.path(field)
        .propertyStream()
        .collect(
            ImmutableMap.toImmutableMap(
                entry -> host(entry.getKey()),
                entry -> Names.name(entry.getValue().asText()),
                (first, last) -> last));
  }

  private static boolean namesHost(Map.Entry<String, JsonNode> entry) {
    return !host(entry.getKey()).isEmpty()
        && entry.getValue().isTextual()
        && !Names.name(entry.getValue().asText()).isEmpty();
  }

  private void require(String field, Predicate<JsonNode> isValid, String expected) {
    if (json.hasNonNull(field) && !isValid.test(json.get(field))) {
      throw new Problem(
          Problem.Code.UNPROCESSABLE, "The field %s must be %s.".formatted(field, expected));
    }
  }
}
