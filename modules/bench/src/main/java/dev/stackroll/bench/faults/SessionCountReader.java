package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stackroll.bench.faults.Figures.Kind;
import dev.stackroll.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the figures of sessions from live rollups, from backfilled ones and from raw events. */
final class SessionCountReader {
  static final List<Kind> KINDS =
      List.of(Kind.LIVE_SESSIONS, Kind.REBUILT_SESSIONS, Kind.RAW_SESSIONS);

  private static final Map<String, List<String>> METRICS =
      Map.of(
          "source",
          List.of("sessions", "bounces", "session_duration"),
          "page",
          List.of("pageviews", "entrances", "exits"));

  /** Grouping by it as well needs a joint definition, which only a backfill has filled. */
  private static final String SECOND_DIMENSION = "entry_page";

  private SessionCountReader() {}

  /** Drops the rollup indexes and adds them again, which starts a backfill of each. */
  static void replaceIndexes(RetryingClient api, String projectPath) throws Exception {
    String indexes = projectPath + "/analytics/indexes";
    for (JsonNode index : api.get(indexes)) {
      api.expect(
          Set.of(204, 404), "DELETE", indexes + "/" + index.required("id").asText(), "", Map.of());
    }
    for (String dimension : METRICS.keySet()) {
      var index = Map.of("dimension", dimension, "group_by", List.of(SECOND_DIMENSION));
      api.post(indexes, Json.MAPPER.writeValueAsString(index));
    }
  }

  static void readAll(RetryingClient api, String projectPath, Figures figures) throws Exception {
    BoundedWait.until(
        "the backfills",
        () ->
            Optional.of(api.get(projectPath + "/analytics/indexes"))
                .filter(all -> all.findValuesAsText("state").stream().allMatch("ready"::equals)));
    for (Kind kind : KINDS) {
      for (String dimension : METRICS.keySet()) {
        for (JsonNode row :
            api.post(projectPath + "/analytics/query", query(kind, dimension)).required("rows")) {
          String group = row.required("dimensions").required(dimension).asText();
          row.required("values")
              .forEachEntry(
                  (metric, value) -> figures.add(kind, group + " " + metric, value.asLong()));
        }
      }
    }
  }

  private static String query(Kind kind, String dimension) {
    ObjectNode query = Json.object().put("time", "7d").putPOJO("metrics", METRICS.get(dimension));
    query.put("source", kind == Kind.RAW_SESSIONS ? "raw" : "rollups");
    ArrayNode groupBy = query.putArray("group_by").add(dimension);
    if (kind == Kind.REBUILT_SESSIONS) {
      groupBy.add(SECOND_DIMENSION);
    }
    return query.toString();
  }
}
