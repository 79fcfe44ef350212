package dev.stackroll.model.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Reads and writes the stored form of {@link AnalyticsRules}. */
public final class AnalyticsRulesJson {
  private AnalyticsRulesJson() {}

  public static ObjectNode write(AnalyticsRules rules) {
    ObjectNode json =
        Json.object().put("version", rules.version()).put("zone", rules.zone().getId());
    json.put("session_timeout_seconds", rules.sessionTimeout().toSeconds());
    rules.sessionDimensions().forEach(json.putArray("session_dimensions")::add);
    ObjectNode retention = json.putObject("retention");
    retention.set("stacked", write(rules.retention().stacked()));
    retention.set("tracked", write(rules.retention().tracked()));
    retention.set("minutes", write(rules.retention().minutes()));
    retention.set("hours", write(rules.retention().hours()));
    retention.set("days", write(rules.retention().days()));
    json.putArray("definitions")
        .addAll(rules.definitions().stream().map(AnalyticsRulesJson::write).toList());
    return json.put("next_definition_id", rules.nextDefinitionId());
  }

  private static ObjectNode write(Retention.KeepRule keep) {
    return Json.object().put("days", keep.days()).put("since", keep.since().toString());
  }

  private static ObjectNode write(RollupDefinition definition) {
    ObjectNode json = Json.object().put("id", definition.id());
    definition.dimensions().forEach(json.putArray("dimensions")::add);
    definition.events().forEach(json.putArray("events")::add);
    definition.indexedBy().forEach(json.putArray("indexed_by")::add);
    return json.put("since_version", definition.sinceVersion())
        .put("standalone", definition.standalone())
        .put("automatic", definition.automatic())
        .put("tracked_from", definition.coverage().tracked().toString())
        .put("stacked_from", definition.coverage().stacked().toString());
  }

  public static AnalyticsRules read(JsonNode json) {
    JsonNode retention = json.required("retention");
    return new AnalyticsRules(
        json.required("version").intValue(),
        ZoneId.of(json.required("zone").asText()),
        Duration.ofSeconds(json.required("session_timeout_seconds").longValue()),
        texts(json, "session_dimensions"),
        new Retention(
            keep(retention, "stacked"),
            keep(retention, "tracked"),
            keep(retention, "minutes"),
            keep(retention, "hours"),
            keep(retention, "days")),
        json.required("definitions").valueStream().map(AnalyticsRulesJson::definition).toList(),
        json.required("next_definition_id").intValue());
  }

  private static Retention.KeepRule keep(JsonNode retention, String kind) {
    JsonNode json = retention.required(kind);
    return new Retention.KeepRule(
        json.hasNonNull("days") ? json.get("days").intValue() : null, instant(json, "since"));
  }

  private static RollupDefinition definition(JsonNode json) {
    return new RollupDefinition(
        json.required("id").intValue(),
        texts(json, "dimensions"),
        texts(json, "events"),
        texts(json, "indexed_by"),
        json.required("since_version").intValue(),
        new RollupDefinition.Coverage(instant(json, "tracked_from"), instant(json, "stacked_from")),
        json.required("standalone").booleanValue(),
        json.path("automatic").booleanValue());
  }

  private static List<String> texts(JsonNode json, String name) {
    return json.required(name).valueStream().map(JsonNode::asText).toList();
  }

  private static Instant instant(JsonNode json, String name) {
    return Instant.parse(json.required(name).asText());
  }
}
