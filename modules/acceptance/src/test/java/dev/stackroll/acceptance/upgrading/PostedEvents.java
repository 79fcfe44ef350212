package dev.stackroll.acceptance.upgrading;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The events that a project accepted, and what they add up to, worked out with no store. */
final class PostedEvents {
  private static final Duration SESSION_TIMEOUT = Duration.ofMinutes(30);

  /** Its bounds are included and left out, in that order. */
  record Span(Instant from, Instant to) {
    static Span of(String from, String to) {
      return new Span(Instant.parse(from), Instant.parse(to));
    }

    boolean holds(JsonNode event) {
      return !date(event).isBefore(from) && date(event).isBefore(to);
    }

    @Override
    public String toString() {
      return "[%s TO %s}".formatted(from, to);
    }
  }

  private final List<JsonNode> events;

  PostedEvents(String jsonLines) {
    events = new ArrayList<>(jsonLines.lines().map(Json::read).toList());
  }

  /** A title is a stack. */
  static ObjectNode error(String title, Instant date, String user, String release) {
    ObjectNode event =
        Json.object()
            .put("type", "error")
            .put("message", title)
            .put("date", date.toString())
            .put("reference_id", "ref-" + date.toEpochMilli())
            .put("release", release)
            .put("count", 1);
    event.withObject("/data/@user").put("identity", user);
    event
        .withObject("/data/@error")
        .put("type", "ShopError")
        .put("message", title)
        .putArray("stack_trace")
        .addObject()
        .put("name", title.replace(" ", ""))
        .put("file_name", "/app/shop.js");
    return event;
  }

  static ObjectNode tracked(String name, Instant date, String visitor, String page) {
    return Json.object()
        .put("name", name)
        .put("date", date.toString())
        .put("visitor", visitor)
        .put("url", "https://shop.example" + page);
  }

  void post(ApiClient withServerKey, JsonNode event) {
    String route = event.has("name") ? "track" : "events";
    assertThat(withServerKey.post(route, event).expect(202).text("accepted")).isEqualTo("1");
    events.add(event);
  }

  /** For a stack that was deleted. */
  void forget(String title) {
    events.removeIf(event -> title(event).equals(title));
  }

  String jsonLines() {
    return events.stream().map(event -> event + "\n").collect(Collectors.joining());
  }

  List<JsonNode> errors(Span span) {
    return events.stream().filter(event -> !event.has("name") && span.holds(event)).toList();
  }

  List<JsonNode> tracked(String name, Span span) {
    return events.stream()
        .filter(event -> event.path("name").asText().equals(name) && span.holds(event))
        .toList();
  }

  /** Each visitor's events were posted in the order of their dates. */
  long sessions(Span span) {
    Map<String, Instant> lastSeen = new HashMap<>();
    long opened = 0;
    for (JsonNode event : events) {
      if (event.has("name")) {
        Instant before = lastSeen.put(visitor(event), date(event));
        boolean opens = before == null || date(event).isAfter(before.plus(SESSION_TIMEOUT));
        opened += opens && span.holds(event) ? 1 : 0;
      }
    }
    return opened;
  }

  static Map<String, List<JsonNode>> byTitle(List<JsonNode> errors) {
    return errors.stream().collect(Collectors.groupingBy(PostedEvents::title));
  }

  static long total(List<JsonNode> errors) {
    return errors.stream().mapToLong(error -> error.get("count").asLong()).sum();
  }

  static long users(List<JsonNode> errors) {
    return errors.stream().map(error -> error.at("/data/@user/identity")).distinct().count();
  }

  static long visitors(List<JsonNode> tracked) {
    return tracked.stream().map(PostedEvents::visitor).distinct().count();
  }

  static Instant date(JsonNode event) {
    return Instant.parse(event.get("date").asText());
  }

  private static String title(JsonNode event) {
    return event.path("message").asText();
  }

  /** An anonymous one is seen on one day only. */
  private static String visitor(JsonNode event) {
    return event.path("visitor").asText(event.path("ip").asText());
  }
}
