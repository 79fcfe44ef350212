package dev.stackroll.search.hits;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The document of a hit. A tracked event's has nothing else. An event with a stack has the same
 * fields in its own document, so one query reads both kinds.
 */
public final class HitDocument {
  /**
   * Parts the name of a custom dimension or a number from its value. Neither can hold a control
   * character.
   */
  public static final char SEPARATOR = '\u001f';

  private static final int USUAL_BYTES = 1_024;

  private HitDocument() {}

  /** Of an index of tracked events. */
  public static ObjectNode mapping() {
    ObjectNode mapping = Json.object().put("dynamic", "strict");
    ObjectNode fields = mapping.putObject("properties");
    typed(fields, "keyword", "id").forEach(field -> field.put("index", false));
    typed(fields, "keyword", "project_id");
    dates(fields, "date", "arrival");
    return withHit(mapping);
  }

  /** Adds the object {@code hit} to a mapping. */
  public static ObjectNode withHit(ObjectNode mapping) {
    ObjectNode hit = mapping.withObject("/properties/hit/properties");
    typed(hit, "keyword", "name", "custom");
    typed(hit, "long", "visitor");
    typed(hit, "long", "position").forEach(field -> field.put("index", false));
    typed(hit, "integer", "rules", "weight").forEach(field -> field.put("index", false));
    typed(hit, "boolean", "interactive").forEach(field -> field.put("index", false));
    typed(hit, "keyword", "values").forEach(field -> field.put("index", false));
    typed(
        hit.withObject("/dimensions/properties"),
        "keyword",
        Dimensions.STANDARD.toArray(String[]::new));

    ObjectNode session = hit.withObject("/session/properties");
    dates(session, "start", "former_exit_date");
    typed(session, "long", "id", "opened", "bounces", "grew_millis", "exit")
        .forEach(field -> field.put("index", false));
    typed(session, "keyword", "release");
    typed(session, "keyword", "custom", "former_exit_page", "former_exit_hostname")
        .forEach(field -> field.put("index", false));
    return mapping;
  }

  private static List<ObjectNode> typed(ObjectNode fields, String type, String... names) {
    return Arrays.stream(names).map(name -> fields.putObject(name).put("type", type)).toList();
  }

  private static void dates(ObjectNode fields, String... names) {
    typed(fields, "date", names).forEach(field -> field.put("format", "epoch_millis"));
  }

  public static byte[] of(CountedHit counted) {
    var bytes = new ByteArrayOutputStream(USUAL_BYTES);
    try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("id", counted.id());
      json.writeStringField("project_id", Long.toString(counted.projectId()));
      json.writeNumberField("date", counted.hit().time().toEpochMilli());
      json.writeNumberField("arrival", counted.arrival().toEpochMilli());
      writeHit(counted, json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes the field {@code hit}. */
  public static void writeHit(CountedHit counted, JsonGenerator json) throws IOException {
    Hit hit = counted.hit();
    json.writeObjectFieldStart("hit");
    json.writeStringField("name", hit.name());
    json.writeNumberField("position", Ids.position(counted.id()));
    json.writeNumberField("rules", counted.rulesVersion());
    json.writeNumberField("weight", hit.weight());
    json.writeBooleanField("interactive", hit.interactive());
    writeUnlessZero(json, "visitor", counted.visitor());
    writeDimensions(hit.dimensions(), json);
    if (!hit.values().isEmpty()) {
      json.writeObjectField(
          "values",
          hit.values().entrySet().stream()
              .map(value -> value.getKey() + SEPARATOR + value.getValue())
              .toList());
    }
    if (counted.step() != null) {
      writeStep(counted.step(), hit, json);
    }
    json.writeEndObject();
  }

  /** Custom ones share a field, so that no sender can grow the mapping. */
  private static void writeDimensions(Map<String, String> dimensions, JsonGenerator json)
      throws IOException {
    List<String> custom = new ArrayList<>();
    json.writeObjectFieldStart("dimensions");
    for (var dimension : dimensions.entrySet()) {
      if (Dimensions.isCustom(dimension.getKey())) {
        custom.add(dimension.getKey() + SEPARATOR + dimension.getValue());
      } else {
        json.writeStringField(dimension.getKey(), dimension.getValue());
      }
    }
    json.writeEndObject();
    if (!custom.isEmpty()) {
      json.writeObjectField("custom", custom);
    }
  }

  private static void writeStep(SessionStep step, Hit hit, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("session");
    json.writeNumberField("id", step.sessionId());
    json.writeNumberField("start", step.start().toEpochMilli());
    if (!step.customDimensions().isEmpty()) {
      json.writeObjectField("custom", step.customDimensions());
    }
    String release =
        hit.dimensions()
            .getOrDefault(Dimensions.ENTRY_RELEASE, hit.dimensions().get(Dimensions.RELEASE));
    if (release != null && Hit.isStacked(hit.name())) {
      json.writeStringField("release", release);
    }
    writeUnlessZero(json, "opened", step.opened() ? 1 : 0);
    writeUnlessZero(json, "bounces", step.bounces());
    writeUnlessZero(json, "grew_millis", step.grewMillis());
    writeUnlessZero(json, "exit", step.exit() ? 1 : 0);
    SessionStep.Exit former = step.formerExit();
    if (former != null) {
      json.writeNumberField("former_exit_date", former.time().toEpochMilli());
      json.writeStringField("former_exit_page", former.page());
      json.writeStringField("former_exit_hostname", former.hostname());
    }
    json.writeEndObject();
  }

  private static void writeUnlessZero(JsonGenerator json, String name, long number)
      throws IOException {
    if (number != 0) {
      json.writeNumberField(name, number);
    }
  }

  /** The fields that {@link #read} needs of a document. */
  public static List<String> sourceFields() {
    return List.of("id", "project_id", "date", "arrival", "hit");
  }

  public static CountedHit read(JsonNode document) {
    JsonNode hit = document.required("hit");
    Map<String, String> dimensions = new HashMap<>();
    hit.path("dimensions").forEachEntry((name, value) -> dimensions.put(name, value.asText()));
    forEachEntry(hit.path("custom"), dimensions::put);
    Map<String, Double> values = new HashMap<>();
    forEachEntry(hit.path("values"), (name, value) -> values.put(name, Double.valueOf(value)));
    return new CountedHit(
        document.required("id").asText(),
        document.required("project_id").asLong(),
        instant(document, "arrival"),
        hit.required("rules").intValue(),
        hit.path("visitor").longValue(),
        new Hit(
            hit.required("name").asText(),
            instant(document, "date"),
            hit.required("interactive").booleanValue(),
            hit.required("weight").intValue(),
            dimensions,
            values),
        hit.has("session") ? step(hit.get("session")) : null);
  }

  private static void forEachEntry(JsonNode entries, BiConsumer<String, String> action) {
    for (JsonNode entry : entries) {
      int separator = entry.asText().indexOf(SEPARATOR);
      action.accept(
          entry.asText().substring(0, separator), entry.asText().substring(separator + 1));
    }
  }

  private static SessionStep step(JsonNode session) {
    return new SessionStep(
        session.required("id").longValue(),
        instant(session, "start"),
        session.path("custom").valueStream().map(JsonNode::asText).toList(),
        session.has("opened"),
        session.path("bounces").intValue(),
        session.path("grew_millis").longValue(),
        session.has("exit"),
        session.has("former_exit_date")
            ? new SessionStep.Exit(
                instant(session, "former_exit_date"),
                session.required("former_exit_page").asText(),
                session.path("former_exit_hostname").textValue())
            : null);
  }

  private static Instant instant(JsonNode json, String name) {
    return Instant.ofEpochMilli(json.required(name).asLong());
  }
}
