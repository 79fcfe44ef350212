package dev.stackroll.model;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes the JSON form of an event, which the journal, the index and the API share. */
public final class EventJson {
  private EventJson() {}

  public static ObjectNode write(Event event) {
    ObjectNode json = Json.object();
    json.put("type", event.type());
    json.put("date", ISO_OFFSET_DATE_TIME.format(event.date()));
    putText(json, "source", event.source());
    putText(json, "message", event.message());
    putList(json, "tags", event.tags());
    json.put("count", event.count());
    if (event.value() != null) {
      json.put("value", event.value());
    }
    putText(json, "geo", event.geo());
    putText(json, "reference_id", event.referenceId());
    putText(json, "release", event.release());
    putText(json, "environment", event.environment());
    if (event.handled() != null) {
      json.put("handled", event.handled());
    }
    json.set("data", event.data());
    putList(json, "notes", event.notes());
    EncodedSentryQuery.markAsDecoded(json);
    return json;
  }

  public static Event read(JsonNode json) {
    return new Event(
        json.required("type").asText(),
        OffsetDateTime.parse(json.required("date").asText()),
        json.path("source").textValue(),
        json.path("message").textValue(),
        json.path("tags").valueStream().map(JsonNode::asText).toList(),
        json.required("count").intValue(),
        json.has("value") ? json.get("value").doubleValue() : null,
        json.path("geo").textValue(),
        json.path("reference_id").textValue(),
        json.path("release").textValue(),
        json.path("environment").textValue(),
        json.has("handled") ? json.get("handled").booleanValue() : null,
        EncodedSentryQuery.decodedData(json),
        json.path("notes").valueStream().map(JsonNode::asText).toList());
  }

  private static void putText(ObjectNode json, String name, @Nullable String text) {
    if (text != null) {
      json.put(name, text);
    }
  }

  private static void putList(ObjectNode json, String name, List<String> texts) {
    if (!texts.isEmpty()) {
      texts.forEach(json.putArray(name)::add);
    }
  }
}
