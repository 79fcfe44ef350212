package dev.stackroll.search.hits;

import co.elastic.clients.elasticsearch._types.mapping.Property;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import dev.stackroll.model.Ids;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.Dimensions;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.schema.Column.Kind;
import dev.stackroll.search.schema.ColumnTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The document of a hit. A tracked event's has nothing else. An event with a stack has the same
 * fields in its own document, so one query reads both kinds.
 */
public final class HitDocument {
  /**
   * Separates the name of a custom dimension or a number from its value. Neither can hold a control
   * character.
   */
  public static final char SEPARATOR = '\u001f';

  /** The object that both kinds of raw event have. */
  public static final String HIT_FIELD = "hit";

  private static final int USUAL_BYTES = 1_024;

  private HitDocument() {}

  /** Gives the mapping of each top-level field of a tracked event, by its name. */
  public static Map<String, Property> properties() {
    Map<String, Property> fields = new TreeMap<>();
    put(fields, unindexedKeyword(), "id");
    put(fields, ColumnTable.propertyOf(Kind.EXACT), "project_id");
    put(fields, ColumnTable.propertyOf(Kind.DATE), "date", "arrival");
    put(fields, hitProperty(), HIT_FIELD);
    return fields;
  }

  public static Property hitProperty() {
    Map<String, Property> dimensions = new TreeMap<>();
    Dimensions.STANDARD.forEach(name -> dimensions.put(name, ColumnTable.propertyOf(Kind.EXACT)));

    Map<String, Property> hit = new TreeMap<>();
    put(hit, ColumnTable.propertyOf(Kind.EXACT), "name", "custom");
    put(hit, ColumnTable.propertyOf(Kind.LONG), "visitor");
    put(hit, unindexedLong(), "position");
    put(hit, Property.of(type -> type.integer(field -> field.index(false))), "rules", "weight");
    put(hit, Property.of(type -> type.boolean_(field -> field.index(false))), "interactive");
    put(hit, unindexedKeyword(), "values");
    put(hit, objectOf(dimensions), "dimensions");
    put(hit, sessionProperty(), "session");
    return objectOf(hit);
  }

  private static Property sessionProperty() {
    Map<String, Property> session = new TreeMap<>();
    put(session, ColumnTable.propertyOf(Kind.DATE), "start", "former_exit_date");
    put(session, unindexedLong(), "id", "opened", "bounces", "grew_millis", "exit");
    put(session, ColumnTable.propertyOf(Kind.EXACT), "release");
    put(session, unindexedKeyword(), "custom", "former_exit_page", "former_exit_hostname");
    return objectOf(session);
  }

  private static void put(Map<String, Property> fields, Property mapping, String... names) {
    Arrays.stream(names).forEach(name -> fields.put(name, mapping));
  }

  private static Property objectOf(Map<String, Property> fields) {
    return Property.of(type -> type.object(object -> object.properties(fields)));
  }

  private static Property unindexedKeyword() {
    return Property.of(type -> type.keyword(field -> field.index(false)));
  }

  private static Property unindexedLong() {
    return Property.of(type -> type.long_(field -> field.index(false)));
  }

  public static byte[] of(SessionizedHit sessionized) {
    var bytes = new ByteArrayOutputStream(USUAL_BYTES);
    try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("id", sessionized.id());
      json.writeStringField("project_id", Long.toString(sessionized.projectId()));
      json.writeNumberField("date", sessionized.hit().time().toEpochMilli());
      json.writeNumberField("arrival", sessionized.arrival().toEpochMilli());
      writeHit(sessionized, json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes the field {@code hit}. */
  public static void writeHit(SessionizedHit sessionized, JsonGenerator json) throws IOException {
    Hit hit = sessionized.hit();
    json.writeObjectFieldStart(HIT_FIELD);
    json.writeStringField("name", hit.name());
    json.writeNumberField("position", Ids.positionOf(sessionized.id()));
    json.writeNumberField("rules", sessionized.rulesVersion());
    json.writeNumberField("weight", hit.weight());
    json.writeBooleanField("interactive", hit.interactive());
    writeUnlessZero(json, "visitor", sessionized.visitor());
    writeDimensions(hit.dimensions(), json);
    if (!hit.values().isEmpty()) {
      json.writeObjectField(
          "values",
          hit.values().entrySet().stream()
              .map(value -> value.getKey() + SEPARATOR + value.getValue())
              .toList());
    }
    if (sessionized.step() != null) {
      writeStep(sessionized.step(), hit, json);
    }
    json.writeEndObject();
  }

  /** Custom dimensions share a field, so that no sender can grow the mapping. */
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
    return List.of("id", "project_id", "date", "arrival", HIT_FIELD);
  }

  public static SessionizedHit read(JsonNode document) {
    JsonNode hit = document.required(HIT_FIELD);
    Map<String, String> dimensions = new HashMap<>();
    hit.path("dimensions").forEachEntry((name, value) -> dimensions.put(name, value.asText()));
    forEachEntry(textsOf(hit.path("custom")), dimensions::put);
    Map<String, Double> values = valuesIn(textsOf(hit.path("values")));
    return new SessionizedHit(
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

  /** Compares two documents. Their entries come from maps, whose order differs between JVMs. */
  public static boolean sayTheSame(JsonNode one, JsonNode other) {
    return withEntriesAsSets(one).equals(withEntriesAsSets(other));
  }

  private static JsonNode withEntriesAsSets(JsonNode document) {
    JsonNode copy = document.deepCopy();
    ObjectNode hit = copy.withObjectProperty(HIT_FIELD);
    hit.putPOJO("custom", ImmutableSet.copyOf(hit.path("custom")));
    hit.putPOJO("values", ImmutableSet.copyOf(hit.path("values")));
    return copy;
  }

  /** Reads the entries of {@link HitColumns#VALUES}. */
  public static Map<String, Double> valuesIn(Stream<String> entries) {
    Map<String, Double> values = new HashMap<>();
    forEachEntry(entries, (name, value) -> values.put(name, Double.valueOf(value)));
    return values;
  }

  private static void forEachEntry(Stream<String> entries, BiConsumer<String, String> action) {
    entries.forEach(
        entry -> {
          int separator = entry.indexOf(SEPARATOR);
          action.accept(entry.substring(0, separator), entry.substring(separator + 1));
        });
  }

  private static Stream<String> textsOf(JsonNode array) {
    return array.valueStream().map(JsonNode::asText);
  }

  private static SessionStep step(JsonNode session) {
    return new SessionStep(
        session.required("id").longValue(),
        instant(session, "start"),
        textsOf(session.path("custom")).toList(),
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
