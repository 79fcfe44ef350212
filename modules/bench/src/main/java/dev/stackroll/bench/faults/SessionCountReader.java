package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.model.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the figures of the visits three times: from live rollups, from backfilled ones and from raw
 * events.
 */
final class SessionCountReader {
  static final List<FigureName.Kind> KINDS =
      List.of(
          FigureName.Kind.LIVE_VISITS, FigureName.Kind.REBUILT_VISITS, FigureName.Kind.RAW_VISITS);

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
  static void replaceIndex(RetryingClient api, String project) throws Exception {
    String indexes = project + "/analytics/indexes";
    for (JsonNode index : api.get(indexes)) {
      api.expect(
          Set.of(204, 404), "DELETE", indexes + "/" + index.required("id").asText(), "", Map.of());
    }
    for (String dimension : METRICS.keySet()) {
      api.post(
          indexes,
          Json.MAPPER.writeValueAsString(
              Map.of("dimension", dimension, "group_by", List.of(SECOND_DIMENSION))));
    }
  }

  static Map<FigureName, TotalWithDates> take(RetryingClient api, String project) throws Exception {
    BoundedWait.until(
        "the backfills",
        () ->
            Optional.of(api.get(project + "/analytics/indexes"))
                .filter(all -> all.findValuesAsText("state").stream().allMatch("ready"::equals)));
    Map<FigureName, TotalWithDates> figures = new HashMap<>();
    for (FigureName.Kind kind : KINDS) {
      for (var asked : METRICS.entrySet()) {
        String dimension = asked.getKey();
        Map<String, Object> query =
            Map.of(
                "time",
                "7d",
                "metrics",
                asked.getValue(),
                "source",
                kind == FigureName.Kind.RAW_VISITS ? "raw" : "rollups",
                "group_by",
                kind == FigureName.Kind.REBUILT_VISITS
                    ? List.of(dimension, SECOND_DIMENSION)
                    : List.of(dimension));
        for (JsonNode row :
            api.post(project + "/analytics/query", Json.MAPPER.writeValueAsString(query))
                .required("rows")) {
          String group = row.required("dimensions").required(dimension).asText();
          row.required("values")
              .forEachEntry(
                  (metric, value) ->
                      figures.merge(
                          new FigureName(kind, group + " " + metric),
                          TotalWithDates.undated(value.asLong()),
                          TotalWithDates::plus));
        }
      }
    }
    return figures;
  }
}
