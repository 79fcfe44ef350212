package dev.stackroll.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.stackroll.filter.Zones;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.bus.EventChoice;
import dev.stackroll.model.bus.Segment;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fields of an analytics question. */
record QueryForm(Form form) {
  static final ParameterNames SEGMENTS = ParameterNames.of("segment").tolerating("segments");

  private static final List<String> OF_CHOICE = List.of("event", "stack", "filter");
  private static final List<String> OF_SEGMENT =
      List.of("scope", "event", "stack", "filter", "exclude");
  private static final Pattern SEGMENT_IN_WORDS =
      Pattern.compile(
          "(?is)\\s*(not\\s+)?(visitor|session)s?\\s+with(out)?\\s+(?:stack:(\\S+)|\"([^\"]+)\"|([^\\s\":]+))(?:\\s+where\\s+(\\S.*))?\\s*");

  Optional<String> text(String name) {
    return form.optionalText(name);
  }

  /** As it was sent, so that a position in an error counts from its first character. */
  String filter() {
    return text("filter")
        .map(trimmed -> Text.storable(form.json().get("filter").asText()))
        .orElse("");
  }

  /** Null unless the caller names one. */
  @Nullable ZoneId zone() {
    return Zones.parse(text("time_zone").orElse(null), text("offset").orElse(null)).orElse(null);
  }

  /** One text stands for the list of it. */
  Optional<List<String>> texts(String name) {
    return list(name, JsonNode::isTextual, "a list of strings")
        .map(all -> all.stream().map(text -> Text.storable(text.asText()).strip()).toList());
  }

  <E extends Enum<E>> Optional<E> choice(String name, E[] choices) {
    Map<String, E> byKey = Maps.uniqueIndex(Arrays.asList(choices), QueryForm::keyOf);
    return field(
            name,
            json -> byKey.containsKey(Text.lower(json.asText())),
            "one of " + String.join(", ", byKey.keySet()))
        .map(json -> byKey.get(Text.lower(json.asText())));
  }

  Optional<Integer> count(String name, int least) {
    return count(name, least, Integer.MAX_VALUE);
  }

  Optional<Integer> count(String name, int least, int most) {
    return field(
            name,
            json -> json.isInt() && json.intValue() >= least && json.intValue() <= most,
            "a whole number from %d to %d".formatted(least, most))
        .map(JsonNode::intValue);
  }

  boolean flag(String name) {
    return field(name, JsonNode::isBoolean, "true or false")
        .filter(JsonNode::booleanValue)
        .isPresent();
  }

  Optional<Duration> minutes(String name) {
    return field(name, json -> json.isNumber() && json.doubleValue() > 0, "a number above 0")
        .map(
            json ->
                Duration.ofMillis(
                    Math.round(json.doubleValue() * (double) Duration.ofMinutes(1).toMillis())));
  }

  List<EventChoice> steps() {
    return list("steps", JsonNode::isObject, "a list of objects with event, stack or filter")
        .orElse(List.of())
        .stream()
        .map(step -> new QueryForm(Form.of(step, OF_CHOICE)).events())
        .toList();
  }

  List<Segment> segments() {
    return list(
            "segments",
            json -> json.isObject() || json.isTextual(),
            "a list of objects with scope, event, stack, filter or exclude")
        .orElse(List.of())
        .stream()
        .map(
            json ->
                json.isTextual()
                    ? segment(Text.storable(json.asText()))
                    : new QueryForm(Form.of(json, OF_SEGMENT)).segment())
        .toList();
  }

  private Segment segment() {
    return new Segment(unit(text("scope").orElse("visitors")), events(), flag("exclude"));
  }

  static List<Segment> segmentsIn(Parameters parameters) {
    return parameters.all("segment", "segments").stream().map(QueryForm::segment).toList();
  }

  /** From words such as {@code visitors with purchase where country:DE}. */
  private static Segment segment(String words) {
    Matcher parts = SEGMENT_IN_WORDS.matcher(words);
    if (!parts.matches()) {
      throw new Problem(
          Problem.Code.INVALID_REQUEST,
          "The segment %s cannot be read. Write visitors or sessions, with or without, an event or stack:ID, and perhaps where and a filter. Put quotes around an event with a space or a colon."
              .formatted(Text.quoted(words)));
    }
    String filter = Strings.nullToEmpty(parts.group(7));
    return new Segment(
        unit(parts.group(2)),
        parts.group(4) == null
            ? new EventChoice(requireNonNullElse(parts.group(5), parts.group(6)), null, filter)
            : new EventChoice(Definition.ANY_STACKED, stackId(parts.group(4)), filter),
        (parts.group(1) == null) != (parts.group(3) == null));
  }

  private static Segment.Unit unit(String word) {
    return switch (Text.lower(word)) {
      case "visitor", "visitors" -> Segment.Unit.VISITORS;
      case "session", "sessions" -> Segment.Unit.SESSIONS;
      default -> throw Refusal.ofField("scope", "The field scope must be visitors or sessions.");
    };
  }

  private EventChoice events() {
    Optional<String> stack = text("stack").map(QueryForm::stackId);
    String event = text("event").orElse(stack.isPresent() ? Definition.ANY_STACKED : Hit.PAGEVIEW);
    if (stack.isPresent() && !Hit.isStacked(event)) {
      throw Refusal.ofField(
          "stack",
          "The event %s has no stack. Name either the event or the stack."
              .formatted(Text.quoted(event)));
    }
    return new EventChoice(event, stack.orElse(null), filter());
  }

  private static String stackId(String text) {
    if (!Ids.isWellFormed(Text.lower(text))) {
      throw Refusal.ofField(
          "stack",
          "%s is not the id of a stack, which has 24 hex digits.".formatted(Text.quoted(text)));
    }
    return Text.lower(text);
  }

  private Optional<List<JsonNode>> list(String name, Predicate<JsonNode> isElement, String wanted) {
    return field(
            name,
            json ->
                isElement.test(json) || (json.isArray() && json.valueStream().allMatch(isElement)),
            wanted)
        .map(json -> json.isArray() ? json.valueStream().toList() : List.of(json));
  }

  private Optional<JsonNode> field(String name, Predicate<JsonNode> isValid, String wanted) {
    Optional<JsonNode> value =
        form.has(name) ? Optional.of(form.json().get(name)) : Optional.empty();
    if (value.filter(isValid.negate()).isPresent()) {
      throw Refusal.ofField(name, "The field %s must be %s.".formatted(name, wanted));
    }
    return value;
  }

  static String keyOf(Enum<?> constant) {
    return Text.lower(constant.name());
  }
}
