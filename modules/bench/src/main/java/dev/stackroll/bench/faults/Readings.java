package dev.stackroll.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.bench.faults.Figure.Kind;
import dev.stackroll.model.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;

/** Reads every figure from the API, and from the engine the two that the API hides. */
final class Readings {
  private static final String LOOKUP_QUERY =
      """
      FROM %s-stacks | WHERE stack_live
      | KEEP stack_id, stack_total, stack_first, stack_last | LIMIT 1000
      """;

  /** Each flush purges up to 5,000 events of deleted stacks. */
  private static final int PURGING_FLUSHES = 10;

  private final Api api;
  private final Api engine;
  private final String indexPrefix;
  private final Map<String, String> titlesById = new HashMap<>();
  private final Map<Figure, Tally> figures = new HashMap<>();

  private Readings(Api api, Api engine, String indexPrefix) {
    this.indexPrefix = indexPrefix;
    this.api = api;
    this.engine = engine;
  }

  /** Call when no more events are being posted. */
  static Map<Figure, Tally> take(Api api, Api engine, String indexPrefix) throws Exception {
    var readings = new Readings(api, engine, indexPrefix);
    api.post("/flush", "");
    readings.readStacks();
    readings.readRanking();
    readings.readLookupIndex();
    readings.readDocuments();
    return readings.figures;
  }

  private void readStacks() throws Exception {
    for (JsonNode stack : api.get("/stacks?limit=1000")) {
      String title = stack.required("title").asText();
      String id = stack.required("id").asText();
      titlesById.put(id, title);
      note(new Figure(Kind.STACK, title), tally(stack, "total_occurrences"));
      readBuckets(Kind.HOUR, title, "/stacks/" + id + "/occurrences?interval=hour");
      readBuckets(Kind.DAY, title, "/stacks/" + id + "/occurrences?interval=day");
      String events =
          api.succeed("GET", "/stacks/" + id + "/events?limit=1&include=total", "", Map.of())
              .headers()
              .firstValue("X-Result-Count")
              .orElseThrow();
      note(new Figure(Kind.EVENTS, title), Tally.undated(Long.parseLong(events)));
    }
  }

  private void readBuckets(Kind kind, String title, String path) throws Exception {
    for (JsonNode bucket : api.get(path)) {
      note(
          new Figure(kind, title + " " + instant(bucket.required("date"))), tally(bucket, "total"));
    }
  }

  private void readRanking() throws Exception {
    for (JsonNode row : api.get("/stack-rollups?limit=1000")) {
      note(new Figure(Kind.RANKED, row.required("title").asText()), tally(row, "total"));
    }
    JsonNode stats = api.get("/stack-rollups/stats");
    note(Figure.TOTAL_EVENTS, Tally.undated(stats.required("total_events").asLong()));
    note(Figure.TOTAL_STACKS, Tally.undated(stats.required("total_stacks").asLong()));
    for (JsonNode bucket : stats.required("buckets")) {
      note(Figure.CHARTED_EVENTS, Tally.undated(bucket.required("events").asLong()));
    }
  }

  private void readLookupIndex() throws Exception {
    String query = Json.object().put("query", LOOKUP_QUERY.formatted(indexPrefix)).toString();
    for (JsonNode row : engine.post("/_query", query).required("values")) {
      String id = row.get(0).asText();
      note(
          new Figure(Kind.LOOKUP, titlesById.getOrDefault(id, id)),
          new Tally(row.get(1).asLong(), instant(row.get(2)), instant(row.get(3))));
    }
  }

  private void readDocuments() throws Exception {
    for (int i = 0; i < PURGING_FLUSHES; i++) {
      api.post("/flush", "");
    }
    // The markers that stand in for the events of deleted stacks have no project.
    String count = "/" + indexPrefix + "-events/_count?q=project_id:*";
    long documents = engine.get(count).required("count").asLong();
    note(Figure.DOCUMENTS, Tally.undated(documents));
  }

  /** A row that shows twice counts twice. */
  private void note(Figure figure, Tally tally) {
    figures.merge(figure, tally, Tally::plus);
  }

  private static Tally tally(JsonNode row, String total) {
    return new Tally(
        row.required(total).asLong(),
        instant(row.required("first_occurrence")),
        instant(row.required("last_occurrence")));
  }

  private static Instant instant(JsonNode text) {
    return OffsetDateTime.parse(text.asText()).toInstant();
  }
}
