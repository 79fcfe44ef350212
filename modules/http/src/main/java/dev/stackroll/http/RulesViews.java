package dev.stackroll.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.analytics.backfill.Backfill;
import dev.stackroll.analytics.backfill.Backfills;
import dev.stackroll.analytics.rules.Kept;
import dev.stackroll.analytics.rules.Losses;
import dev.stackroll.model.Json;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Rules;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of rules, definitions and rollup indexes. */
final class RulesViews {
  /** A definition, as it is read by one of its dimensions. */
  record Index(Definition definition, String dimension) {
    static Stream<Index> allIn(Rules rules) {
      return rules.definitions().stream()
          .flatMap(joint -> joint.indexedBy().stream().map(name -> new Index(joint, name)));
    }

    /** Not the dimension's name, which may hold what a path cannot. */
    String id() {
      return definition.id() + "-" + (definition.dimensions().indexOf(dimension) + 1);
    }
  }

  private RulesViews() {}

  static String id(Definition definition) {
    return Integer.toString(definition.id());
  }

  static ObjectNode rules(Rules rules, Instant now) {
    ObjectNode json =
        Json.object()
            .put("version", rules.version())
            .put("time_zone", rules.zone().getId())
            .put("session_timeout_minutes", rules.sessionTimeout().toMinutes());
    rules.sessionDimensions().forEach(json.putArray("session_dimensions")::add);
    ObjectNode days = json.putObject("retention_days");
    ObjectNode keptFrom = json.putObject("kept_from");
    for (Kept kind : Kept.values()) {
      days.put(kind.key(), kind.in(rules.retention()).days());
      kind.wholeFrom(rules.retention(), now, rules.zone())
          .ifPresent(from -> keptFrom.put(kind.key(), from.toString()));
    }
    return json;
  }

  /** Events that could not be counted are left out, since 0 would say that none goes. */
  static ObjectNode removed(Losses.@Nullable Events events, List<Kept> rows) {
    ObjectNode json = Json.object();
    if (events != null) {
      json.put(Kept.STACKED_EVENTS.key(), events.stacked());
      json.put(Kept.TRACKED_EVENTS.key(), events.tracked());
    }
    rows.stream().map(Kept::key).forEach(json.putArray("rows")::add);
    return json;
  }

  static ObjectNode definition(Definition definition, Backfills.Standing standing) {
    ObjectNode json = Json.object().put("id", id(definition));
    definition.dimensions().forEach(json.putArray("dimensions")::add);
    definition.indexedBy().forEach(json.putArray("indexed_by")::add);
    return withState(json.put("standalone", definition.standalone()), definition, standing);
  }

  static ObjectNode index(Index index, Backfills.Standing standing) {
    Definition joint = index.definition();
    ObjectNode json =
        Json.object()
            .put("id", index.id())
            .put("definition", id(joint))
            .put("dimension", index.dimension());
    joint.dimensions().stream()
        .filter(name -> !name.equals(index.dimension()))
        .forEach(json.putArray("group_by")::add);
    return withState(json, joint, standing);
  }

  private static ObjectNode withState(
      ObjectNode json, Definition definition, Backfills.Standing standing) {
    Backfill build = standing.builds().get(definition.id());
    definition.events().forEach(json.putArray("events")::add);
    json.put("state", build == null ? "ready" : build.failure() == null ? "building" : "failed");
    json.putObject("coverage")
        .put("tracked_from", definition.coverage().tracked().toString())
        .put("stacked_from", definition.coverage().stacked().toString());
    return build == null ? json : json.set("backfill", progress(build));
  }

  private static ObjectNode progress(Backfill build) {
    ObjectNode json =
        Json.object()
            .put("started_utc", build.startedAt().toString())
            .put("events_done", build.eventsDone());
    if (build.eventsTotal() != null) {
      json.put("events_total", build.eventsTotal());
    }
    return build.failure() == null ? json : json.put("error", build.failure());
  }
}
